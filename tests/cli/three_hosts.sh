#!/usr/bin/env bash
# Usage: three_hosts.sh COMMAND...
# Runs COMMAND on a private network with the hosts one, two and three, which Open MPI reaches as if by ssh.
# All of it is in namespaces of this script's own, which vanish with their last process.
set -euo pipefail
PATH+=:/usr/sbin:/sbin

case $1 in
one | two | three) # as ssh HOST COMMAND
	exec ip netns exec "$1" unshare --uts sh -c "hostname $1 && ${*:2}"
	;;
--inside) ;;
*)
	exec unshare --map-root-user --net --mount "$0" --inside "$@"
	;;
esac

mount -t tmpfs none /run
ip link set lo up
ip link add switch type bridge
ip address add 10.0.0.254/24 dev switch
ip link set switch up
echo "127.0.0.1 localhost $(hostname)" >/run/hosts
number=0
for host in one two three; do
	address=10.0.0.$((++number))
	echo "$address $host" >>/run/hosts
	ip netns add $host
	ip link add to-$host master switch up type veth peer name eth0 netns $host
	ip -n $host address add $address/24 dev eth0
	ip -n $host link set eth0 up
	ip -n $host link set lo up
done
mount --bind /run/hosts /etc/hosts

# The launcher starts every host itself, and no rank is tied to a core, since the hosts share theirs.
export OMPI_MCA_plm_rsh_agent=$0 OMPI_MCA_plm_rsh_no_tree_spawn=1 OMPI_MCA_hwloc_base_binding_policy=none
exec "${@:2}"
