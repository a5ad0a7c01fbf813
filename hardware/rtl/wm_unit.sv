// A block of ROWS x COLUMNS cells in each cycle, which takes STAGES cycles to pass through. It never stalls.
module wm_unit #(
    parameter int ROWS = 8,
    parameter int COLUMNS = 8,
    parameter int STAGES = 4,
    parameter int LETTER_BITS = 5
) (
    input logic clock,
    input logic reset,

    // `letters` has the letter to load lowest. `edges` belongs to the word of the cycle before.
    input logic                               in_valid,
    input logic [                        1:0] in_order,
    input logic [(COLUMNS+1)*LETTER_BITS-1:0] in_letters,
    input logic [              2*COLUMNS-1:0] in_edges,

    output logic                               out_valid,
    output logic [                        1:0] out_order,
    output logic [(COLUMNS+1)*LETTER_BITS-1:0] out_letters,
    output logic [              2*COLUMNS-1:0] out_edges
);
  localparam int LetterBits = (COLUMNS + 1) * LETTER_BITS;

  // Index r is what enters row r.
  wire                  valid  [ROWS+1]  /*verilator split_var*/;
  wire [           1:0] order  [ROWS+1]  /*verilator split_var*/;
  wire [LetterBits-1:0] letters[ROWS+1]  /*verilator split_var*/;
  wire [ 2*COLUMNS-1:0] edges  [ROWS+1]  /*verilator split_var*/;
  assign {valid[0], order[0], letters[0], edges[0]} = {in_valid, in_order, in_letters, in_edges};
  assign {out_valid, out_order, out_letters, out_edges} = {valid[ROWS], order[ROWS], letters[ROWS], edges[ROWS]};

  for (genvar r = 0; r < ROWS; r++) begin : rows
    wire [1:0] order_below;
    wire [COLUMNS-1:0] rises, falls;
    wm_row #(
        .COLUMNS(COLUMNS),
        .LETTER_BITS(LETTER_BITS)
    ) row (
        .clock,
        .reset,
        .valid(valid[r]),
        .in_order(order[r]),
        .load(letters[r][LETTER_BITS-1:0]),
        .letters(letters[r][LetterBits-1:LETTER_BITS]),
        .out_order(order_below),
        .in_rises(edges[r][COLUMNS-1:0]),
        .in_falls(edges[r][2*COLUMNS-1:COLUMNS]),
        .out_rises(rises),
        .out_falls(falls)
    );

    if ((r + 1) % (ROWS / STAGES) == 0) begin : stage
      logic valid_kept;
      logic [1:0] order_kept;
      logic [LetterBits-1:0] letters_kept;
      logic [2*COLUMNS-1:0] edges_kept;
      always_ff @(posedge clock) begin
        valid_kept <= !reset && valid[r];
        {order_kept, letters_kept, edges_kept} <= {order_below, letters[r], falls, rises};
      end
      assign {valid[r+1], order[r+1], letters[r+1], edges[r+1]} = {valid_kept, order_kept, letters_kept, edges_kept};
    end else begin : through
      assign {valid[r+1], order[r+1], letters[r+1], edges[r+1]} = {valid[r], order_below, letters[r], falls, rises};
    end
  end
endmodule
