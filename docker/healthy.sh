#!/bin/bash
# Succeed if the game server in this container answers a query.
exec 3<>/dev/udp/127.0.0.1/27960
printf '\xff\xff\xff\xffgetinfo health' >&3
timeout 2 head -c 16 <&3 | grep -qa infoResponse
