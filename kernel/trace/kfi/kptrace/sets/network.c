// SPDX-License-Identifier: GPL-2.0
/* The set network_events: packets at the devices, and data at the sockets */
#include <linux/netdevice.h>
#include <net/sock.h>
#include <trace/events/net.h>
#include <trace/events/skb.h>
#include <trace/events/sock.h>

#include "sets.h"

static __always_inline void packet(void *point, const struct sk_buff *skb, const char *device)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_packet(&hit, skb, skb->len, ntohs(skb->protocol), device);
}

static void at_device(void *point, struct sk_buff *skb)
{
	packet(point, skb, skb->dev->name);
}

/* skb->dev shares a union with other fields, and may no longer be a device here. */
static void dropped(void *point, struct sk_buff *skb, void *location, enum skb_drop_reason reason,
		    struct sock *receiver)
{
	packet(point, skb, NULL);
}

static void at_socket(void *point, struct sock *sk, int ret, int flags)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_socket(&hit, sk, READ_ONCE(sk->sk_prot)->name, ret, flags);
}

#define NET_HOOK(event, probe) \
	PTR_IF(IS_ENABLED(CONFIG_NET), KPTRACE_HOOKS(KPTRACE_HOOK(event, probe)))

static const struct kptrace_def defs[] = {
	{ "netif_receive_skb",	KPTRACE_NETWORK, NET_HOOK(netif_receive_skb, at_device) },
	{ "dev_queue_xmit",	KPTRACE_NETWORK, NET_HOOK(net_dev_queue, at_device) },
	{ "kfree_skb",		KPTRACE_NETWORK, NET_HOOK(kfree_skb, dropped) },
	{ "sock_sendmsg",	KPTRACE_NETWORK, NET_HOOK(sock_send_length, at_socket) },
	{ "sock_recvmsg",	KPTRACE_NETWORK, NET_HOOK(sock_recv_length, at_socket) },
};

const struct kptrace_table kptrace_network_table = { defs, ARRAY_SIZE(defs) };
