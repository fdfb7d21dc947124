// Compiled on demand, together with what Verilator makes of the harness.
#include <memory>
#include <stdexcept>
#include <string>

#include "Vharness.h"
#include "backends/rtl/driver.h"
#include "verilated_syms.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

// Verilator's own versions of these would end the process.
void vl_fatal(const char* file, int line, const char*, const char* message) {
  const bool placed = file != nullptr && file[0] != '\0';
  throw std::runtime_error((placed ? file + (":" + std::to_string(line)) + ": " : "") + message);
}

void vl_finish(const char* file, int line, const char* scope) { vl_fatal(file, line, scope, "$finish"); }

namespace {

class VerilatedDriver final : public gfsim::rtl::Driver {
 public:
  explicit VerilatedDriver(gfsim::rtl::InitialState state) {
    context_.threads(1);
    initial_state = state;
    initial_noise.seed(state.seed);
    context_.randSeed(1);
    context_.traceEverOn(VM_TRACE != 0);
    design_ = std::make_unique<Vharness>(&context_);
  }

  ~VerilatedDriver() override { Verilated::threadContextp(&context_); }

  Storage input(const char* name) override { return find("TOP.TOP", name); }
  Storage probe(const char* name) override { return find("TOP.gfsim_harness.top", name); }

  void evaluate() override {
    Verilated::threadContextp(&context_);
    design_->eval();
  }

#if VM_TRACE
  void start_waves(std::function<void(std::string_view)> write) override {
    Verilated::threadContextp(&context_);
    file_.receiver = std::move(write);
    design_->trace(&waves_, 99);
    waves_.set_time_unit("100ps");
    waves_.set_time_resolution("100ps");
    waves_.open("waves");
  }

  // Text is handed over here, outside Verilator's locks and destructors, since the receiver may throw.
  void dump(std::uint64_t time) override {
    waves_.dump(time);
    waves_.flush();
    file_.receiver(file_.text);
    file_.text.clear();
  }
#else
  void start_waves(std::function<void(std::string_view)>) override {
    throw std::logic_error("this RTL was built without waves");
  }
  void dump(std::uint64_t) override {}
#endif

 private:
  Storage find(const char* scope_name, const char* name) const {
    const VerilatedScope* scope = context_.scopeFind(scope_name);
    const VerilatedVar* variable = scope != nullptr ? scope->varFind(name) : nullptr;
    return variable != nullptr ? Storage{variable->datap(), variable->entSize()} : Storage{};
  }

  VerilatedContext context_;
  std::unique_ptr<Vharness> design_;
#if VM_TRACE
  struct TextFile final : VerilatedVcdFile {
    bool open(const std::string&) override { return true; }
    void close() override {}
    ssize_t write(const char* data, ssize_t size) override {
      text.append(data, size);
      return size;
    }
    std::string text;
    std::function<void(std::string_view)> receiver;
  } file_;
  VerilatedVcdC waves_{&file_};
#endif
};

}  // namespace

extern "C" [[gnu::visibility("default")]] gfsim::rtl::Driver* gfsim_make_driver(gfsim::rtl::InitialState state) {
  return new VerilatedDriver(state);
}
