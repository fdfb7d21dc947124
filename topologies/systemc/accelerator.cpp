#include "accelerator.h"

#include <utility>

#include "blocks/reorder/reorder.h"

namespace platform {

namespace pto = gfsim::pto;
using gfsim::systemc::Packet;
using sc_core::sc_time;

Core::Core(const sc_core::sc_module_name& name, const gfsim::Config& config, const gfsim::Backend& backend,
           const sc_time& period)
    : sc_module(name),
      instruction_(backend.graph->layout_of(backend.graph->find_queue("frontend.fetched"))),
      packer_(*backend.graph, backend.graph->find_block("frontend.source"), "the kernel"),
      retired_count_(gfsim::RetiredRun(config["rob.entries"]).count),
      topology_("topology", backend, period),
      instructions_("instructions", static_cast<int>(config["frontend_width.fetch_width"])),
      retirements_("retirements", 1) {
  topology_.in("frontend.source")(instructions_);
  topology_.out("retire.sink")(retirements_);
  SC_METHOD(feed);
  sensitive << instructions_.data_read_event();
  SC_METHOD(watch);
  sensitive << retirements_.data_written_event() << topology_.at_rest();
}

void Core::start(const pto::CoreProgram& code) {
  for (Packet left_by_deadlock; instructions_.nb_read(left_by_deadlock);) continue;
  topology_.reset();
  code_ = &code;
  operands_ = code.operands.data();
  fed_ = retired_ = 0;
  status = running;
  feed();
}

void Core::feed() {
  while (status == running && fed_ < code_->instructions.size() && instructions_.num_free() > 0) {
    Packet packet(instruction_);
    operands_ =
        packer_.pack(code_->instructions[fed_], operands_, code_->block, fed_, fed_, packet.words.data());
    instructions_.nb_write(packet);
    ++fed_;
  }
}

void Core::watch() {
  for (Packet run; retirements_.nb_read(run);) retired_ += run[retired_count_];
  if (status != running) return;
  const bool all_retired = retired_ == code_->instructions.size();
  if (!all_retired && topology_.status() != gfsim::Status::deadlocked) return;
  status = all_retired ? done : deadlocked;
  cycles = topology_.ticks();
  stopped.notify();
}

Accelerator::Accelerator(const sc_core::sc_module_name& name, const gfsim::Config& config,
                         std::vector<pto::Program> kernels, const sc_time& period)
    : sc_module(name), kernels_(std::move(kernels)) {
  const gfsim::Backend backend = gfsim::prebuilt(config.elaborate());
  for (const pto::Program& kernel : kernels_) {
    while (cores_.size() < kernel.cores.size()) {
      cores_.push_back(std::make_unique<Core>(sc_core::sc_gen_unique_name("core"), config, backend, period));
    }
  }
  socket.register_b_transport(this, &Accelerator::transport);
  SC_METHOD(drive_interrupt);
  sensitive << acknowledged_;
  for (const auto& core : cores_) sensitive << core->stopped;
}

void Accelerator::transport(tlm::tlm_generic_payload& transaction, sc_time& delay) {
  std::uint64_t value = 0;
  if (transaction.get_data_length() != sizeof value || transaction.get_streaming_width() < sizeof value) {
    return transaction.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  }
  if (transaction.get_byte_enable_ptr() != nullptr) {
    return transaction.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  }
  // A host may run ahead of SystemC's time, and the access belongs at the host's.
  wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  std::memcpy(&value, transaction.get_data_ptr(), sizeof value);
  const std::uint64_t address = transaction.get_address();
  transaction.set_response_status(transaction.is_write() ? write(address, value) : read(address, value));
  if (transaction.is_read()) std::memcpy(transaction.get_data_ptr(), &value, sizeof value);
}

tlm::tlm_response_status Accelerator::read(std::uint64_t address, std::uint64_t& value) const {
  if (address != status_register && address != cycles_register) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  value = address == status_register ? static_cast<std::uint64_t>(status_) : cycles_;
  return tlm::TLM_OK_RESPONSE;
}

tlm::tlm_response_status Accelerator::write(std::uint64_t address, std::uint64_t value) {
  if (address == acknowledge_register) {
    if (status_ != running) status_ = idle;
    acknowledged_.notify();
    return tlm::TLM_OK_RESPONSE;
  }
  if (address != launch_register) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (status_ != idle || value >= kernels_.size()) return tlm::TLM_GENERIC_ERROR_RESPONSE;
  const pto::Program& kernel = kernels_[value];
  cores_in_use_ = kernel.cores.size();
  for (std::size_t i = 0; i < cores_in_use_; ++i) cores_[i]->start(kernel.cores[i]);
  status_ = running;
  return tlm::TLM_OK_RESPONSE;
}

void Accelerator::drive_interrupt() {
  const auto cores = std::span(cores_).first(cores_in_use_);
  const auto any_is = [&](DeviceStatus status) {
    return std::ranges::any_of(cores, [&](const auto& core) { return core->status == status; });
  };
  if (status_ == running && !any_is(running)) {
    status_ = any_is(deadlocked) ? deadlocked : done;
    cycles_ = 0;
    for (const auto& core : cores) cycles_ = std::max(cycles_, core->cycles);
  }
  interrupt.write(status_ == done || status_ == deadlocked);
}

}  // namespace platform
