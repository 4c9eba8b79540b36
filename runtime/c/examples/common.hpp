// What the example and the checks share.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "combowright.h"

using Json = nlohmann::json;

#define REQUIRE(fact)                                                                                  \
    if (!(fact)) {                                                                                     \
        std::cerr << __FILE__ << ":" << __LINE__ << ": " #fact " (" << cw_last_error() << ")\n";       \
        std::exit(1);                                                                                  \
    }
#define OK(call) REQUIRE((call) == CW_STATUS_OK)

inline CwLibrary* load(const std::string& text) {
    CwLibrary* library = nullptr;
    OK(cw_library_load(reinterpret_cast<const uint8_t*>(text.data()), text.size(), &library));
    return library;
}

// A trace as its lines of text, so that comparing two compares their bytes.
using Trace = std::vector<std::string>;

inline void drain(CwActor* actor, Trace& trace) {
    for (const CwEvent* event = nullptr;;) {
        OK(cw_actor_next_event(actor, &event));
        if (!event) return;
        trace.push_back(cw_event_json(event));
    }
}
