/* SPDX-License-Identifier: GPL-2.0 */
/* A pair of tracepoints that each of the test's interrupts and NMIs hits. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM stress

#if !defined(STRESS_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define STRESS_TRACE_H

#include <linux/tracepoint.h>

DECLARE_EVENT_CLASS(stress_interrupt,
		    TP_PROTO(u64 weight),
		    TP_ARGS(__perf_count(weight)),
		    TP_STRUCT__entry(__field(u64, weight)),
		    TP_fast_assign(__entry->weight = weight;),
		    TP_printk("weight=%llu", __entry->weight));

DEFINE_EVENT(stress_interrupt, stress_enter, TP_PROTO(u64 weight), TP_ARGS(weight));
DEFINE_EVENT(stress_interrupt, stress_leave, TP_PROTO(u64 weight), TP_ARGS(weight));

#endif /* STRESS_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE stress_trace
#include <trace/define_trace.h>
