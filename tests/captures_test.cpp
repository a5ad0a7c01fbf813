// Packet captures of every framing and link type, cut at every byte; and damaged ones.
#include "support/captures.hpp"

#include "base/formatted.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/places.hpp"

namespace warpmatch::test::capture {
namespace {

using namespace std::string_literals;

TEST(Captures, MayBeOfTheModifiedKindButOfNoOtherVersion) {
  for (const Writer& writer : {kLittle, kBig}) {
    const std::string packet = writer.sized(ipv4(17, udp("-ACGT"))).insert(16, "ACGTACGT");
    expect_places(writer.pcap(101, {}, 0xA1B2CD34).append(packet).append(packet), {"1:1", "2:1"});
    expect_refusal(writer.pcap(1, {}).replace(4, 2, writer.word(3, 2)), "version is 3, but only 2");
    expect_refusal(writer.section().replace(12, 2, writer.word(2, 2)), "version is 2, but only 1");
  }
}

TEST(Captures, ARecordIsAPayloadWithoutPadding) {
  const Strings packets{ethernet(0x0800, ipv4(6, tcp("-ACGT-AC"))),
                        ethernet(0x0800, ipv4(17, udp("GT"))),
                        ethernet(0x0806, "ACGT"),
                        ethernet(0x0800, ipv4(1, udp("ACGT"))),
                        "",
                        ethernet(0x86DD, ipv6(17, udp("ACGT")))};
  expect_places(kLittle.pcap(1, packets), {"1:1", "6:0"});
  expect_places(kBig.pcap(0x24000001, packets, 0xA1B23C4D), {"1:1", "6:0"}, InputFormat::pcap);
  expect_places(kLittle.pcap(1, {}), {});

  const Folder folder;
  const RecordList list(folder.write("a.pcap", kLittle.pcap(1, packets)));
  Strings records;
  for (std::size_t index = 0; index < list.size(); ++index)
    records.push_back(formatted("{}:{}", list.name(index), list.text(index)));
  EXPECT_EQ(records, (Strings{"1:-ACGT-AC", "2:GT", "3:", "4:", "5:", "6:ACGT"}));
}

TEST(Captures, EveryLinkTypeAndHeaderIsSkipped) {
  const std::string ip = ipv4(6, tcp("--ACGT"));
  const std::string hop_by_hop = "\x2C\x01--ACGTACGTACGT";
  std::string offloaded = ip;
  offloaded.replace(2, 2, 2, '\0');
  const std::vector<std::pair<std::size_t, std::string>> kinds{
      {1, ethernet(0x88A8, "--\x81\0--\x08\0"s + ip)},
      {1, ethernet(0x8864, "------\0\x21"s + ip)},
      {1, ethernet(0x8847, "--\0---\1-"s + ip)},
      {1, ethernet(100, "\xAA\xAA\3\0\0\0\x08\0"s + ip)},
      {113, "ACGTACGTACGT--\x08\0"s + ip},
      {276, "\x08\0--ACGTACGTACGTACGT"s + ip},
      {0, "\2\0\0\0"s + ip},
      {108, "\0\0\0\x1E"s + ipv6(6, tcp("--ACGT"))},
      {101, offloaded},
      {101, ipv4(6, tcp("--ACGT"), 0x2000)},
      {101, ipv4(6, tcp("--ACGT--ACGT")).substr(0, 56)},
      {228, ipv4(51, "\x06\x01--ACGTACGT" + tcp("--ACGT"))},
      {229, ipv6(0, hop_by_hop + "\x11-\0\1ACGT"s + udp("--ACGT"))}};
  const Folder folder;
  for (const auto& [link, packet] : kinds) {
    for (const std::size_t chunk_size : {0U, 1U, 13U}) {
      EXPECT_EQ(places_in(folder.write("text", kLittle.pcap(link, {packet})), InputFormat::automatic, chunk_size),
                Strings{"1:2"})
          << escape(packet);
    }
  }
}

TEST(Captures, LaterFragmentsAndBrokenHeadersAreEmpty) {
  Strings packets{ipv4(6, tcp("ACGT"), 1), ipv6(44, "\x06-\0\x08----"s + tcp("ACGT"))};
  const std::string whole = ipv4(6, tcp("ACGT"));
  for (std::size_t size = 0; size <= whole.size(); ++size) packets.push_back(whole.substr(0, size));
  const Folder folder;
  EXPECT_EQ(places_in(folder.write("text", kBig.pcap(101, packets)), InputFormat::automatic, 5),
            Strings{formatted("{}:0", packets.size())});
}

TEST(Captures, PcapngMixesInterfacesSectionsAndByteOrders) {
  const std::string ip = ipv4(17, udp("-ACGT"));
  expect_places(kLittle.section() + kLittle.interface(1) + kLittle.interface(220) + kLittle.block(5, "ACGT") +
                    kLittle.block(77, "") + kLittle.packet(1, ip) + kLittle.packet(0, ethernet(0x0800, ip)) +
                    kBig.section() + kBig.interface(101) + kBig.block(3, kBig.word(ip.size()) + ip) +
                    kBig.block(2, kBig.word(7) + kBig.sized(ip)),
                {"2:1", "3:1", "4:1"});
}

TEST(Captures, MayBeJoinedByCat) {
  const std::string ip = ipv4(17, udp("ACGT"));
  expect_places(kLittle.pcap(101, {ip}) + kBig.pcap(0, {"\0\0\0\2"s + ip}), {"1:0", "2:0"});
}

TEST(Captures, DamageIsNamedWithItsPacket) {
  const std::string ip = ipv4(17, udp("ACGT"));
  const std::string pcap = kLittle.pcap(101, {ip, ip});
  const std::string head = kBig.section() + kBig.interface(101) + kBig.packet(0, ip);
  const std::string packet = kBig.packet(0, ip);
  for (std::size_t cut = 1; cut < ip.size() + 16; ++cut)
    expect_refusal(pcap.substr(0, pcap.size() - cut), "packet 2: the capture is cut short");
  for (std::size_t size = 1; size < packet.size(); ++size)
    expect_refusal(head + packet.substr(0, size), "packet 2: the capture is cut short");
  expect_refusal(pcap + std::string(16, '\x7F'), "packet 3: its length of 2139062143 is above the limit");
  expect_refusal(head + kBig.packet(1, ip), "packet 2: its interface, 1, is not described");
  expect_refusal(head + std::string(packet).replace(packet.size() - 1, 1, "\1"),
                 "packet 2: a block's two lengths differ");
  expect_refusal(head + std::string(packet).replace(7, 1, "\x08"), "packet 2: a block's length is 8");
  expect_refusal(head + std::string(packet).replace(22, 1, "\1"), "packet 2: it is longer than its block");
  expect_refusal(kLittle.pcap(127, {ip, ip}), "packet 1: link type 127 is not");
  expect_refusal(pcap.substr(0, 20), "too short");
  expect_refusal("This is a line of text.\n", "not a pcap", InputFormat::pcap);
}

TEST(Captures, HitsBeforeDamageAreReported) {
  const std::string pcap = kLittle.pcap(101, Strings(3, ipv4(17, udp("ACGT--"))));
  const Folder folder;
  const std::string path = folder.write("text", pcap.substr(0, pcap.size() - 1));
  std::size_t hits = 0;
  EXPECT_TRUE(is_refused(ErrorKind::input, "packet 3", [&] {
    Searcher({"ACGT"}, {}).find(File(path), [&](std::span<const Match> matches) {
      return (hits += matches.size()) > 0;
    });
  }));
  EXPECT_EQ(hits, 3);
}

}  // namespace
}  // namespace warpmatch::test::capture
