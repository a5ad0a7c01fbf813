// The words on a link. From bit 0 up: the order, a letter to load, COLUMNS letters of the streamed string, and
// a bit for each column where the edge rises and then where it falls. `host/words.hpp` is the host's side of this.
package wm_link;
  localparam int LinkBits = 64;

  // Every word is a step along the streamed string. Its order says what else happens.
  localparam int OrderBits = 2;
  localparam logic [1:0] Step = 2'd0;
  // The first row that has no letter for the next pass takes the word's, and the order becomes Step.
  localparam logic [1:0] Load = 2'd1;
  // The last word of a pass.
  localparam logic [1:0] Turn = 2'd2;
  // Above the order are COLUMNS and LETTER_BITS, in four bits each.
  localparam logic [1:0] Greet = 2'd3;
  localparam int GreetingBits = 10;
endpackage
