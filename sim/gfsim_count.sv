// How many lanes are set. Verilator 5.006 can fail on $countones in a continuous assignment.
module gfsim_count #(
    parameter int LANES = 4
) (
    input  logic [LANES-1:0] lanes_i,
    output logic [     31:0] count_o
);
  always_comb begin
    count_o = '0;
    for (int lane = 0; lane < LANES; lane++) count_o = count_o + 32'(lanes_i[lane]);
  end
endmodule
