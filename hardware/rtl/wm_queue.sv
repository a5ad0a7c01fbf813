// Back-pressure for a pipeline that cannot stop: a word may enter that only if it is sure of a place here.
// So no signal has to reach every register, and the words wait in block RAM.
module wm_queue #(
    parameter int WIDTH = 64,
    parameter int DELAY = 4   // The most cycles from `books` to `puts`.
) (
    input logic clock,
    input logic reset,

    output logic has_room,
    input  logic books,     // A word has entered the pipeline, in the cycle before.

    input logic             puts,
    input logic [WIDTH-1:0] word,

    input  logic             is_open,    // Until then nothing leaves.
    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_word
);
  // Words may still enter while the count, and then `has_room`, catch up.
  localparam int Lag = 3;
  // Deep enough that a flow of a word a cycle never runs out of room.
  localparam int AddressBits = $clog2(DELAY + 2 * Lag + 2);
  localparam int Depth = 1 << AddressBits;

  (* no_rw_check *) logic [WIDTH-1:0] words[Depth];
  logic [AddressBits-1:0] head, tail, booked;
  logic has_taken;
  wire  takes = is_open && head != tail && (!out_valid || out_ready);

  always_ff @(posedge clock) begin
    if (puts) words[tail] <= word;
    if (takes) out_word <= words[head];
  end

  always_ff @(posedge clock) begin
    if (reset) begin
      {head, tail, booked, has_taken, has_room, out_valid} <= '0;
    end else begin
      if (puts) tail <= tail + 1'b1;
      if (takes) head <= head + 1'b1;
      if (books != has_taken) booked <= books ? booked + 1'b1 : booked - 1'b1;
      has_taken <= takes;
      has_room  <= booked < AddressBits'(Depth - Lag);
      out_valid <= takes || (out_valid && !out_ready);
    end
  end
endmodule
