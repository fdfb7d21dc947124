// One side of a clock crossing. It uses the slots in turn, and toggles a slot's bit when it has done so.
// The slot is its own again once the other side's bit, synchronized, has toggled too.
module gfsim_cdc_side #(
    parameter int DEPTH = 8,
    parameter int STAGES = 2,
    parameter int RATE = 1,
    parameter bit STARTS = 1'b0,  // it owns every slot after reset
    parameter int SLOT_BITS = 3
) (
    input  logic                      clk_i,
    input  logic                      rst_ni,
    output logic [          RATE-1:0] can_o,     // lanes that have a slot
    output logic [RATE*SLOT_BITS-1:0] slots_o,
    input  logic [          RATE-1:0] does_i,
    output logic [         DEPTH-1:0] toggles_o,
    input  logic [         DEPTH-1:0] toggles_i,  // on the other clock
    output logic                      busy_o
);
  logic [STAGES*DEPTH-1:0] synchronizer_q;
  logic [DEPTH-1:0] toggles_q, toggles_d, seen, owned;
  logic [SLOT_BITS-1:0] first_q;
  logic [31:0] used;
  logic in_order;

  gfsim_count #(.LANES(RATE)) i_used (.lanes_i(does_i), .count_o(used));
  assign seen = synchronizer_q[(STAGES-1)*DEPTH+:DEPTH];
  assign owned = STARTS ? ~(seen ^ toggles_q) : seen ^ toggles_q;
  assign toggles_o = toggles_q;
  assign busy_o = seen != toggles_i;

  // In silicon, bits that toggled together may arrive a cycle apart.
  always_comb begin
    in_order = 1'b1;
    for (int lane = 0; lane < RATE; lane++) begin
      slots_o[lane*SLOT_BITS+:SLOT_BITS] = SLOT_BITS'((32'(first_q) + lane) % DEPTH);
      in_order = in_order && lane < DEPTH && owned[slots_o[lane*SLOT_BITS+:SLOT_BITS]];
      can_o[lane] = in_order;
    end
  end

  always_comb begin
    toggles_d = toggles_q;
    for (int lane = 0; lane < RATE; lane++)
      if (does_i[lane]) toggles_d = toggles_d ^ DEPTH'(1) << slots_o[lane*SLOT_BITS+:SLOT_BITS];
  end

  always_ff @(posedge clk_i) begin
    synchronizer_q <= rst_ni ? (STAGES * DEPTH)'({synchronizer_q, toggles_i}) : '0;
    toggles_q <= rst_ni ? toggles_d : '0;
    first_q <= rst_ni ? SLOT_BITS'((32'(first_q) + used) % DEPTH) : '0;
  end
endmodule
