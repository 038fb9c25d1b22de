"""Packet captures, whatever game they hold: reading pcap and pcapng down to UDP, and writing pcap."""
