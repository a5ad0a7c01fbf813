// One FPGA: UNITS x ROWS letters of the held string, between two links. Every output comes from a register.
// A word that does not wait leaves UNITS x STAGES + 4 cycles after it entered.
module wm_chip #(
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
    /* verilator lint_off UNUSEDSIGNAL */  // A word need not fill the link.
    input  logic [wm_link::LinkBits-1:0] in_word,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic                         out_valid,
    input  logic                         out_ready,
    output logic [wm_link::LinkBits-1:0] out_word
);
  localparam int LetterBits = (COLUMNS + 1) * LETTER_BITS;
  localparam int WordBits = wm_link::OrderBits + LetterBits + 2 * COLUMNS;

  if (LETTER_BITS < 2 || LETTER_BITS > 8 || COLUMNS < 2 || WordBits > wm_link::LinkBits) begin : bad_word
    $error("LETTER_BITS must be 2 to 8, COLUMNS at least 2, and (COLUMNS + 1) x (LETTER_BITS + 2) at most 64");
  end
  if (UNITS < 1 || STAGES < 1 || ROWS < 1 || ROWS % STAGES != 0) begin : bad_unit
    $error("UNITS, ROWS and STAGES must be positive, and STAGES must divide ROWS");
  end

  // Index u is what enters unit u.
  wire                  valid  [UNITS+1]  /*verilator split_var*/;
  wire [           1:0] order  [UNITS+1]  /*verilator split_var*/;
  wire [LetterBits-1:0] letters[UNITS+1]  /*verilator split_var*/;
  wire [ 2*COLUMNS-1:0] edges  [UNITS+1]  /*verilator split_var*/;

  logic has_entered;
  logic [WordBits-1:0] entered;
  logic [2*COLUMNS-1:0] late_edges;
  always_ff @(posedge clock) begin
    has_entered <= !reset && in_valid && in_ready;
    entered <= in_word[WordBits-1:0];
    late_edges <= entered[WordBits-1-:2*COLUMNS];
  end
  assign {valid[0], letters[0], order[0], edges[0]} = {has_entered, entered[LetterBits+1:0], late_edges};

  for (genvar u = 0; u < UNITS; u++) begin : units
    wm_unit #(
        .ROWS(ROWS),
        .COLUMNS(COLUMNS),
        .STAGES(STAGES),
        .LETTER_BITS(LETTER_BITS)
    ) unit (
        .clock,
        .reset,
        .in_valid(valid[u]),
        .in_order(order[u]),
        .in_letters(letters[u]),
        .in_edges(edges[u]),
        .out_valid(valid[u+1]),
        .out_order(order[u+1]),
        .out_letters(letters[u+1]),
        .out_edges(edges[u+1])
    );
  end

  logic is_done;
  logic [LetterBits+1:0] awaiting_edges;
  always_ff @(posedge clock) begin
    is_done <= !reset && valid[UNITS];
    awaiting_edges <= {letters[UNITS], order[UNITS]};
  end

  // A chip that has lost its letters, or that lays words out otherwise than the host, would give wrong answers.
  // So after a reset it is silent until it has been greeted with its own sizes.
  localparam logic [wm_link::GreetingBits-1:0] Greeting = {4'(LETTER_BITS), 4'(COLUMNS), wm_link::Greet};
  logic is_greeted;
  always_ff @(posedge clock) begin
    is_greeted <= !reset && (is_greeted || (has_entered && entered[wm_link::GreetingBits-1:0] == Greeting));
  end

  wire [WordBits-1:0] leaving;
  wm_queue #(
      .WIDTH(WordBits),
      .DELAY(UNITS * STAGES + 1)
  ) queue (
      .clock,
      .reset,
      .has_room(in_ready),
      .books(has_entered),
      .puts(is_done),
      .word({edges[UNITS], awaiting_edges}),
      .is_open(is_greeted),
      .out_valid,
      .out_ready,
      .out_word(leaving)
  );
  assign out_word = wm_link::LinkBits'(leaving);
endmodule
