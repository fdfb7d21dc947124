// A SystemC host launches kernels on DavinciOO over TLM-2.0, and takes an interrupt when each ends.
//   gfsim_platform CONFIG TRACE...
#include <tlm_utils/simple_initiator_socket.h>

#include <iostream>

#include "accelerator.h"
#include "support/resources.h"
#include "topologies/davinci/model.h"

namespace platform {
namespace {

using sc_core::sc_time;

class Host : public sc_core::sc_module {
 public:
  Host(const sc_core::sc_module_name& name, std::vector<std::string> kernels)
      : sc_module(name), kernels_(std::move(kernels)) {
    SC_THREAD(run_kernels);
  }

  tlm_utils::simple_initiator_socket<Host, 64> socket{"socket"};
  sc_core::sc_in<bool> interrupt{"interrupt"};
  bool saw_deadlock = false;

 private:
  using SC_CURRENT_USER_MODULE = Host;

  void run_kernels() {
    for (std::size_t kernel = 0; kernel < kernels_.size(); ++kernel) {
      wait(1, sc_core::SC_SEC);  // a billion idle cycles, which cost nothing
      launched_ = sc_core::sc_time_stamp();
      access(tlm::TLM_WRITE_COMMAND, launch_register, kernel);
      wait(interrupt.posedge_event());
      const bool finished = access(tlm::TLM_READ_COMMAND, status_register) == done;
      saw_deadlock |= !finished;
      std::cout << kernels_[kernel] << (finished ? ": " : ": deadlock after ")
                << access(tlm::TLM_READ_COMMAND, cycles_register) << " cycles, interrupt after "
                << sc_core::sc_time_stamp() - launched_ << "\n";
      access(tlm::TLM_WRITE_COMMAND, acknowledge_register);
    }
  }

  std::uint64_t access(tlm::tlm_command command, Register address, std::uint64_t value = 0) {
    tlm::tlm_generic_payload transaction;
    transaction.set_command(command);
    transaction.set_address(address);
    transaction.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    transaction.set_data_length(sizeof value);
    transaction.set_streaming_width(sizeof value);
    sc_time delay;
    socket->b_transport(transaction, delay);
    if (transaction.is_response_error()) SC_REPORT_ERROR(name(), transaction.get_response_string().c_str());
    return value;
  }

  std::vector<std::string> kernels_;
  sc_time launched_;
};

// Returns whether every kernel finished.
bool simulate(const std::string& config_name, const std::vector<std::string>& traces) {
  const auto config =
      gfsim::Config::load(gfsim::local_or_shipped(config_name, "configs"), {&gfsim::davinci::model(), 1});
  const gfsim::pto::FlowRequest flow(*config.elaborate());
  std::vector<gfsim::pto::Program> kernels;
  kernels.reserve(traces.size());
  for (const std::string& trace : traces) {
    const auto reader = gfsim::pto::open_trace(gfsim::local_or_shipped(trace, "traces"));
    kernels.push_back(gfsim::pto::decode(*reader, flow.semantics, flow.horizon));
  }
  Host host("host", traces);
  Accelerator accelerator("accelerator", config, std::move(kernels), sc_time(1, sc_core::SC_NS));
  sc_core::sc_signal<bool> interrupt("interrupt");
  host.socket(accelerator.socket);
  host.interrupt(interrupt);
  accelerator.interrupt(interrupt);
  sc_core::sc_start();
  return !host.saw_deadlock;
}

}  // namespace
}  // namespace platform

int sc_main(int argc, char* argv[]) {
  try {
    if (argc < 3)
      throw gfsim::Error("give a config and one or more traces, such as davinci4.toml softmax.pto");
    return platform::simulate(argv[1], {argv + 2, argv + argc}) ? 0 : 3;
  } catch (const gfsim::Error& error) {
    std::cerr << "gfsim_platform: " << error.what() << "\n";
    return 2;
  }
}
