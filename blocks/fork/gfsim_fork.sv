// Copies each token to every output. The head is popped once all have it.
module gfsim_fork #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_COUNT = 2,
    parameter int OUT_RATE = 1
) (
    input  logic                                  clk_i,
    input  logic                                  rst_ni,
    input  logic [                   IN_RATE-1:0] in_valid_i,
    output logic [                   IN_RATE-1:0] in_ready_o,
    input  logic [           IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [        OUT_COUNT*OUT_RATE-1:0] out_valid_o,
    input  logic [        OUT_COUNT*OUT_RATE-1:0] out_ready_i,
    output logic [OUT_COUNT*OUT_RATE*IN_BITS-1:0] out_data_o
);
  // The outputs that have their copy of the head. Such an output's first lane carries the second token.
  logic [OUT_COUNT-1:0] served_q, served_d;
  logic moving;
  logic [31:0] lane;

  always_comb begin
    in_ready_o = '0;
    out_valid_o = '0;
    served_d = served_q;
    moving = 1'b1;
    lane = '0;
    for (int token = 0; token < IN_RATE; token++)
      if (moving && in_valid_i[token]) begin
        for (int port = 0; port < OUT_COUNT; port++) begin
          lane = token - 32'(served_q[port]);
          if (!served_d[port] && lane < OUT_RATE && out_ready_i[port*OUT_RATE+lane]) begin
            out_valid_o[port*OUT_RATE+lane] = 1'b1;
            served_d[port] = 1'b1;
          end
        end
        moving = &served_d;
        in_ready_o[token] = moving;
        if (moving) served_d = '0;
      end
  end

  always_comb
    for (int port = 0; port < OUT_COUNT; port++)
      for (int n = 0; n < OUT_RATE; n++)
        out_data_o[(port*OUT_RATE+n)*IN_BITS+:IN_BITS] =
            in_data_i[(served_q[port] ? (n + 1) % IN_RATE : n % IN_RATE)*IN_BITS+:IN_BITS];

  always_ff @(posedge clk_i) served_q <= rst_ni ? served_d : '0;
endmodule
