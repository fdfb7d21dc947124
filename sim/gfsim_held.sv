// How many of a queue's slots are not free for its producer in this cycle. It only watches the two ends.
module gfsim_held #(
    parameter int RATE = 1,
    parameter int REFILL = 0
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic [RATE-1:0] pushed_i,
    input  logic [RATE-1:0] popped_i,
    output logic [    31:0] held_o
);
  logic [31:0] count_q, pushes, pops;

  gfsim_count #(RATE) u_pushes (.lanes_i(pushed_i), .count_o(pushes));
  gfsim_count #(RATE) u_pops (.lanes_i(popped_i), .count_o(pops));
  assign held_o = REFILL != 0 ? count_q - pops : count_q;
  always_ff @(posedge clk_i) count_q <= rst_ni ? count_q + pushes - pops : '0;
endmodule
