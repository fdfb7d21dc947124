// Clients reach the banks of a memory through a crossbar. Credits limit each one's requests in flight.
#pragma once

#include "blocks/catalog.h"

namespace gfsim::examples {

struct Request : Payload {
  static constexpr std::uint64_t address_bits = 12;
  explicit Request(std::string name = "Request") : Payload(std::move(name)) {}
  NamedField address = add("address", address_bits), write = add("write", 1), data = add("data", 16);
};

// A request that knows its way there and back.
struct Access : Request {
  Access() : Request("Access") {}
  NamedField client = add("client", 10), bank = add("bank", 10), row = add("row", address_bits);
};

struct BankedMemoryConfig {
  std::uint64_t clients = 4, banks = 4;
  std::uint64_t credits = 8;  // for each client
  std::uint64_t latency = 3;  // of a bank
};

inline void banked_memory(const System& system, const BankedMemoryConfig& config = {}) {
  const auto decode = [](auto request, auto client, auto banks) {
    const auto address = request[&Request::address];
    return request.as(Access())
        .with(&Access::client, client)
        .with(&Access::bank, address % banks)
        .with(&Access::row, address / banks);
  };
  const auto client_scope = [&](std::size_t i) { return system.scope("client" + std::to_string(i)); };

  std::vector<Feedback<Access>> answered;
  Streams<Access> requests;
  for (std::size_t i = 0; i < config.clients; ++i) {
    const System client = client_scope(i);
    const auto decoded = compute(client, source<Request>(client), decode, i, config.banks);
    answered.push_back(feedback<Access>(client));
    requests.push_back(credit(client, decoded, answered[i], {.credits = config.credits}));
  }

  Streams<Access> responses;
  for (const auto& to_bank :
       crossbar(system, requests, {.name = "requests", .by = &Access::bank, .outputs = config.banks})) {
    responses.push_back(memory(system, to_bank,
                               {.name = "bank" + std::to_string(responses.size()),
                                .words = ceil_div(Word{1} << Request::address_bits, config.banks),
                                .latency = config.latency,
                                .address = &Access::row,
                                .write = &Access::write,
                                .data = &Access::data}));
  }

  const auto to_clients =
      crossbar(system, responses, {.name = "responses", .by = &Access::client, .outputs = config.clients});
  for (std::size_t i = 0; i < config.clients; ++i) {
    const auto copies = fork(client_scope(i), to_clients[i]);
    answered[i].connect(copies[0]);
    sink(client_scope(i), copies[1]);
  }
}

}  // namespace gfsim::examples
