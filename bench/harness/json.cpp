#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <ostream>
#include <utility>

#include "report.hpp"

namespace bench {
namespace {

std::string json_string(const std::string& text) {
  std::string out = "\"";
  for (const char c : text) {
    char escape[8];
    std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned char>(c));
    const bool is_plain = static_cast<unsigned char>(c) >= 0x20 && c != '"' && c != '\\';
    out += is_plain ? std::string(1, c) : escape;
  }
  return out + '"';
}

std::string json_number(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return "null";
  char text[32];
  std::snprintf(text, sizeof text, "%.6g", *value);
  return text;
}

std::string json_object(std::initializer_list<std::pair<const char*, std::string>> members) {
  std::string out;
  for (const auto& [name, value] : members) {
    out += (out.empty() ? "" : ", ") + json_string(name) + ": " + value;
  }
  return "{" + out + "}";
}

template <class Item, class Write>
std::string json_array(const std::vector<Item>& items, Write write) {
  std::string out;
  for (const Item& item : items) out += (out.empty() ? "\n" : ",\n") + write(item);
  return "[" + out + "]";
}

std::string json_contender(const contender& who) {
  return json_object({{"name", json_string(who.name)}, {"version", json_string(who.version)}});
}

std::string json_quality(const quality& one) {
  return json_object({{"name", json_string(one.name)}, {"value", json_number(one.value)}});
}

std::string json_figure(const figure& one) {
  return json_object({{"contender", json_string(one.contender)},
                      {"best", json_number(one.best)},
                      {"median", json_number(one.median)},
                      {"mismatches", std::to_string(one.mismatches)},
                      {"qualities", json_array(one.qualities, json_quality)}});
}

std::string json_outcome(const outcome& one) {
  return json_object(
      {{"name", json_string(one.input)}, {"figures", json_array(one.figures, json_figure)}});
}

std::string json_summary(const summary& line) {
  return json_object({{"contender", json_string(line.contender)},
                      {"mean", json_number(line.mean)},
                      {"ratio", json_number(line.ratio)},
                      {"worst", json_number(line.worst)},
                      {"worst_scene", json_string(line.worst_input)}});
}

std::string json_row(const row_report& measured) {
  const std::string& against = measured.definition->against;
  return json_object({{"name", json_string(measured.definition->name)},
                      {"unit", json_string(measured.definition->unit)},
                      {"against", against.empty() ? "null" : json_string(against)},
                      {"summary", json_array(summarise(measured), json_summary)},
                      {"scenes", json_array(measured.outcomes, json_outcome)}});
}

}  // namespace

void write_json(const report& run, std::ostream& out) {
  out << json_object({{"machine", json_string(run.machine)},
                      {"compiler", json_string(run.compiler)},
                      {"seed", std::to_string(run.draw.seed)},
                      {"queries", std::to_string(run.draw.query_count)},
                      {"rounds", std::to_string(run.rounds)},
                      {"contenders", json_array(run.contenders, json_contender)},
                      {"missing_peers", json_array(run.missing_peers, json_string)},
                      {"rows", json_array(run.rows, json_row)}})
      << '\n';
}

}  // namespace bench
