// Wires several tokens, the parts, into one, the whole; or with SCATTER the other way. PIECES has four
// numbers for each run of bits: its part, its offset in the part, its offset in the whole, and its width.
module gfsim_pieces #(
    parameter int PART_BITS = 8,
    parameter int FROM_BITS = 8,
    parameter int TO_BITS = 8,
    parameter bit SCATTER = 1'b0,
    parameter int PIECES_COUNT = 4,
    parameter logic [64*PIECES_COUNT-1:0] PIECES = {64'd8, 192'd0}
) (
    input  logic [FROM_BITS-1:0] from_i,
    output logic [  TO_BITS-1:0] to_o
);
  localparam int Bits = FROM_BITS > TO_BITS ? FROM_BITS : TO_BITS;

  logic [31:0] in_parts, in_whole;
  logic [Bits-1:0] piece;

  always_comb begin
    to_o = '0;
    for (int at = 0; at < 64 * PIECES_COUNT; at += 256) begin
      in_parts = PIECES[at+:32] * PART_BITS + PIECES[at+64+:32];
      in_whole = PIECES[at+128+:32];
      piece = Bits'(from_i) >> (SCATTER ? in_whole : in_parts) & ~({Bits{1'b1}} << PIECES[at+192+:32]);
      piece = piece << (SCATTER ? in_parts : in_whole);
      to_o = to_o | piece[TO_BITS-1:0];
    end
  end
endmodule
