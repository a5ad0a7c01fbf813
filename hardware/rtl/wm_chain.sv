// Chips in a line, on one clock. It has the ports of a chip, so chains can be joined in the same way.
module wm_chain #(
    parameter int CHIPS = 2,
    parameter int UNITS = 16,
    parameter int ROWS = 8,
    parameter int COLUMNS = 8,
    parameter int STAGES = 4,
    parameter int LETTER_BITS = 5
) (
    input logic clock,
    input logic reset,

    input  logic                         in_valid,
    output logic                         in_ready,
    input  logic [wm_link::LinkBits-1:0] in_word,

    output logic                         out_valid,
    input  logic                         out_ready,
    output logic [wm_link::LinkBits-1:0] out_word
);
  // Index c is the link into chip c.
  wire                         valid[CHIPS+1]  /*verilator split_var*/;
  wire                         ready[CHIPS+1]  /*verilator split_var*/;
  wire [wm_link::LinkBits-1:0] word [CHIPS+1]  /*verilator split_var*/;
  assign {valid[0], word[0], ready[CHIPS]} = {in_valid, in_word, out_ready};
  assign {out_valid, out_word, in_ready} = {valid[CHIPS], word[CHIPS], ready[0]};

  for (genvar c = 0; c < CHIPS; c++) begin : chips
    wm_chip #(
        .UNITS(UNITS),
        .ROWS(ROWS),
        .COLUMNS(COLUMNS),
        .STAGES(STAGES),
        .LETTER_BITS(LETTER_BITS)
    ) chip (
        .clock,
        .reset,
        .in_valid (valid[c]),
        .in_ready (ready[c]),
        .in_word  (word[c]),
        .out_valid(valid[c+1]),
        .out_ready(ready[c+1]),
        .out_word (word[c+1])
    );
  end
endmodule
