// One lane of a sequencer: when its holder ends, and the tokens whose latency is running out.
module gfsim_sequencer_lane #(
    parameter int BITS = 8,
    parameter int IN_FLIGHT = 8
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic [    63:0] now_i,
    input  logic            begins_i,
    input  logic            serves_i,    // as a token begins, or when its answer comes
    input  logic [BITS-1:0] token_i,
    input  logic [    63:0] cycles_i,
    input  logic [    63:0] latency_i,
    input  logic            completes_i,
    output logic            ends_o,
    output logic            free_o,
    output logic            full_o,
    output logic            asking_o,
    output logic            complete_o,
    output logic [BITS-1:0] oldest_o,
    output logic            counting_o
);
  localparam int SlotBits = IN_FLIGHT > 1 ? $clog2(IN_FLIGHT) : 1;
  localparam logic [63:0] MostCycles = 64'hffff_ffff, MostLatency = 64'hff_ffff;

  logic [BITS-1:0] token_q[IN_FLIGHT];
  logic [63:0] due_q[IN_FLIGHT];
  logic [63:0] began_q, ends_q, priced_end, ends_d;
  logic [31:0] head_q, count_q;
  logic [SlotBits-1:0] head, tail;
  logic busy_q;

  assign head = SlotBits'(head_q);
  assign tail = SlotBits'((head_q + count_q) % IN_FLIGHT);
  assign ends_o = busy_q && !asking_o && ends_q <= now_i;
  assign free_o = !busy_q || ends_o;
  assign full_o = count_q == IN_FLIGHT;
  assign complete_o = count_q != 0 && due_q[head] <= now_i;
  assign oldest_o = token_q[head];
  assign counting_o = (busy_q && !asking_o) || (count_q != 0 && !complete_o);
  assign priced_end = (begins_i ? now_i : began_q) + (cycles_i > MostCycles ? MostCycles : cycles_i);
  assign ends_d = priced_end > now_i ? priced_end : now_i + 1;

  always_ff @(posedge clk_i) begin
    if (begins_i) began_q <= now_i;
    if (serves_i) begin
      ends_q <= ends_d;
      token_q[tail] <= token_i;
      due_q[tail] <= ends_d + (latency_i > MostLatency ? MostLatency : latency_i);
    end
    busy_q   <= rst_ni && (begins_i || !free_o);
    asking_o <= rst_ni && (begins_i || asking_o) && !serves_i;
    head_q   <= rst_ni ? (head_q + 32'(completes_i)) % IN_FLIGHT : '0;
    count_q  <= rst_ni ? count_q + 32'(serves_i) - 32'(completes_i) : '0;
  end
endmodule
