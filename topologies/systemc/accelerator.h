// DavinciOO as a device of a virtual platform: registers behind a TLM-2.0 socket, and an interrupt line.
#pragma once

#include <tlm_utils/simple_target_socket.h>

#include "backends/systemc/topology_module.h"
#include "sim/config.h"
#include "traces/feed/packer.h"

namespace platform {

// Each is 64 bits wide.
enum Register : std::uint64_t {
  launch_register = 0x00,       // write a kernel's number to start it
  status_register = 0x08,       // read a DeviceStatus
  cycles_register = 0x10,       // read how long the last kernel took
  acknowledge_register = 0x18,  // write anything to lower the interrupt
};
enum DeviceStatus : std::uint64_t { idle, running, done, deadlocked };

// Runs one block of a kernel: feeds its instructions to the topology, and counts those that retire.
class Core : public sc_core::sc_module {
 public:
  Core(const sc_core::sc_module_name& name, const gfsim::Config& config, const gfsim::Backend& backend,
       const sc_core::sc_time& period);

  void start(const gfsim::pto::CoreProgram& code);

  DeviceStatus status = idle;
  gfsim::Time cycles = 0;
  sc_core::sc_event stopped;

 private:
  using SC_CURRENT_USER_MODULE = Core;
  void feed();
  void watch();

  const gfsim::Layout& instruction_;
  gfsim::pto::Packer packer_;
  gfsim::Field retired_count_;
  gfsim::systemc::TopologyModule topology_;
  sc_core::sc_fifo<gfsim::systemc::Packet> instructions_, retirements_;
  const gfsim::pto::CoreProgram* code_ = nullptr;
  const std::uint32_t* operands_ = nullptr;
  std::size_t fed_ = 0, retired_ = 0;
};

class Accelerator : public sc_core::sc_module {
 public:
  // It has as many cores as the widest of the kernels has blocks.
  Accelerator(const sc_core::sc_module_name& name, const gfsim::Config& config,
              std::vector<gfsim::pto::Program> kernels, const sc_core::sc_time& period);

  tlm_utils::simple_target_socket<Accelerator, 64> socket{"socket"};
  sc_core::sc_out<bool> interrupt{"interrupt"};

 private:
  using SC_CURRENT_USER_MODULE = Accelerator;
  void transport(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay);
  tlm::tlm_response_status read(std::uint64_t address, std::uint64_t& value) const;
  tlm::tlm_response_status write(std::uint64_t address, std::uint64_t value);
  void drive_interrupt();

  std::vector<gfsim::pto::Program> kernels_;
  std::vector<std::unique_ptr<Core>> cores_;
  std::size_t cores_in_use_ = 0;
  DeviceStatus status_ = idle;
  gfsim::Time cycles_ = 0;
  sc_core::sc_event acknowledged_;
};

}  // namespace platform
