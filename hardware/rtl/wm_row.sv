// One row of the table: a letter of the held string against COLUMNS letters of the streamed one, in each cycle.
//
// Neighbouring cells differ by -1, 0 or +1, so the row keeps only how the cell on its left differs from the one above
// that (Myers 1999). Letters are compared a cycle before their edge arrives, which keeps that off the longest path.
module wm_row #(
    parameter int COLUMNS = 8,
    parameter int LETTER_BITS = 5
) (
    input logic clock,
    input logic reset,

    input  logic                           valid,
    input  logic [                    1:0] in_order,
    input  logic [        LETTER_BITS-1:0] load,
    input  logic [COLUMNS*LETTER_BITS-1:0] letters,
    output logic [                    1:0] out_order,

    // The edges above and below, for the word of the cycle before.
    input  logic [COLUMNS-1:0] in_rises,
    input  logic [COLUMNS-1:0] in_falls,
    output logic [COLUMNS-1:0] out_rises,
    output logic [COLUMNS-1:0] out_falls
);
  logic [LETTER_BITS-1:0] held, next;
  logic has_held, has_next;
  wire takes = valid && in_order == wm_link::Load && !has_next;
  wire turns = valid && in_order == wm_link::Turn;
  assign out_order = takes ? wm_link::Step : in_order;

  always_ff @(posedge clock) begin
    if (!has_next) next <= load;
    if (turns) held <= next;
    has_next <= !reset && !turns && (has_next || takes);
    has_held <= !reset && (turns ? has_next : has_held);
  end

  logic [COLUMNS-1:0] equal;
  logic steps, is_last, is_blank;
  always_ff @(posedge clock) begin
    for (int column = 0; column < COLUMNS; column++) equal[column] <= letters[column*LETTER_BITS+:LETTER_BITS] == held;
    steps <= valid;
    is_last <= in_order == wm_link::Turn;
    is_blank <= !has_held;
  end

  // Bit j: the cell to the left of column j is one more, or one less, than the cell above it.
  // A "less" ripples along the rises. An adder would find the same, but on an iCE40 is larger and slower.
  logic left_more, left_less;
  wire [COLUMNS:0] less  /*verilator split_var*/;
  assign less[0] = left_less;
  for (genvar j = 0; j < COLUMNS; j++) begin : ripple
    assign less[j+1] = in_rises[j] && (equal[j] || less[j]);
  end
  wire [COLUMNS:0] more = {in_falls | ~(in_rises | equal | less[COLUMNS-1:0]), left_more};

  assign out_rises = is_blank ? in_rises : less[COLUMNS-1:0] | ~(equal | in_falls | more[COLUMNS-1:0]);
  assign out_falls = is_blank ? in_falls : more[COLUMNS-1:0] & (equal | in_falls);

  // The table's first column counts up, so each pass begins with one more.
  always_ff @(posedge clock) begin
    if (steps) begin
      left_more <= is_last || more[COLUMNS];
      left_less <= !is_last && less[COLUMNS];
    end
  end
endmodule
