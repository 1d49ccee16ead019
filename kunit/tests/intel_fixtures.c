// SPDX-License-Identifier: GPL-2.0
/*
 * Fixtures for the suites that run on the Intel PMU driver.
 *
 * They run on hardware, where counts have tolerances, and on an emulator's model
 * of the PMU, which names itself in a CPUID leaf and counts exactly.
 */
#include <kunit/visibility.h>
#include <linux/module.h>
#include <linux/string.h>

#include <asm/cpuid/api.h>
#include <asm/msr.h>

#include "intel_fixtures.h"

#define MODEL_LEAF		0x40000100
#define MODEL_SIGNATURE		"PerfModelPMU"

/*
 * In instructions. Cycles can pass while a virtual CPU waits for its host, and
 * an overflow before the handler has unmasked the LVT entry ends the NMIs.
 */
#define SAMPLER_PERIOD		200003

bool intel_test_on_model(void)
{
	u32 leaf, name[3];

	cpuid(MODEL_LEAF, &leaf, &name[0], &name[1], &name[2]);
	return !memcmp(name, MODEL_SIGNATURE, sizeof(name));
}
EXPORT_SYMBOL_IF_KUNIT(intel_test_on_model);

/* A suite's init(). On a hybrid CPU, raw events are those of the big cores. */
int intel_test_init(struct kunit *test)
{
	struct perf_event *event;

	if (boot_cpu_data.x86_vendor != X86_VENDOR_INTEL ||
	    !boot_cpu_has(X86_FEATURE_ARCH_PERFMON))
		kunit_skip(test, "needs an Intel PMU");

	event = perf_test_try(test, INTEL_ATTR(INTEL_CYCLES, .disabled = 1), perf_test_cpu(),
			      NULL, NULL);
	if (event == ERR_PTR(-ENOENT))
		kunit_skip(test, "the Intel driver has no raw events on CPU %d", perf_test_cpu());

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, event);
	perf_test_release(test, event);
	return perf_test_init(test);
}
EXPORT_SYMBOL_IF_KUNIT(intel_test_init);

KUNIT_DEFINE_ACTION_WRAPPER(release_sampler, perf_event_release_kernel, struct perf_event *);

/*
 * Have the PMU's NMI call @handler again and again on the test's CPU, until the
 * test ends. @leader may be NULL. @context must not be on the test's stack.
 */
struct perf_event *intel_test_sampler(struct kunit *test, struct perf_event *leader,
				      perf_overflow_handler_t handler, void *context)
{
	struct perf_event_attr *attr = INTEL_ATTR(INTEL_INSTRUCTIONS, .pinned = !leader,
						  .sample_period = SAMPLER_PERIOD);
	struct perf_event *event;

	event = perf_event_create_group_kernel_counters(attr, perf_test_cpu(), NULL, leader,
							handler, context);
	if (event == ERR_PTR(-EOPNOTSUPP))
		kunit_skip(test, "the PMU has no interrupt");

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, event);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, release_sampler, event), 0);
	return event;
}
EXPORT_SYMBOL_IF_KUNIT(intel_test_sampler);

/*
 * The model has no pipeline. A write to MSR_MODEL_SLOTS + n spends that many
 * slots on metric n, and on its parent if n is of level 2.
 */
#define MSR_MODEL_SLOTS		0x4b504d00
#define MSR_MODEL_WRITES	0x4b504d10

/* The number of topdown metrics that @cpu has. Skips the test if that is none. */
int intel_test_nr_metrics(struct kunit *test, int cpu)
{
	struct perf_event *slots, *metric;
	int nr = 0;

	slots = perf_test_try(test, INTEL_SLOTS_ATTR(.disabled = 1), cpu, NULL, NULL);
	if (IS_ERR(slots))
		kunit_skip(test, "CPU %d has no slots counter: %pe", cpu, slots);

	/* The driver takes a metric that it lacks for some other raw event. */
	for (int i = 0; i < INTEL_TD_METRIC_NUM; i++) {
		metric = perf_test_try_join(test, INTEL_METRIC_ATTR(i), slots);
		if (IS_ERR(metric))
			break;

		nr += !!(metric->event_caps & PERF_EV_CAP_SIBLING);
		perf_test_release(test, metric);
	}
	perf_test_release(test, slots);

	if (!nr)
		kunit_skip(test, "CPU %d has no topdown metrics", cpu);
	return nr;
}
EXPORT_SYMBOL_IF_KUNIT(intel_test_nr_metrics);

static u64 read_slots(void)
{
	return rdpmc(INTEL_PMC_FIXED_RDPMC_BASE | 3);
}

/* The slots since the last call. A wrap or an interrupt can take the counter back to 0. */
static u64 new_slots(u64 *last)
{
	u64 before = *last;

	*last = read_slots();
	return *last < before ? *last : *last - before;
}

/*
 * Spend @work[n] * @scale slots on metric n, for @nr metrics, on this CPU.
 * Hardware runs until it has spent the sum, and shares that out as it likes.
 */
void intel_test_spend_slots(const u64 *work, int nr, u64 scale)
{
	u64 last, spent = 0, sum = 0;

	if (intel_test_on_model()) {
		/* A context switch halfway would round the shares. */
		guard(irqsave)();
		for (int i = 0; i < nr; i++)
			wrmsrq(MSR_MODEL_SLOTS + i, work[i] * scale);
		return;
	}

	for (int i = 0; i < nr; i++)
		sum += work[i] * scale;

	last = read_slots();
	intel_test_loop_until((spent += new_slots(&last)) >= sum);
}
EXPORT_SYMBOL_IF_KUNIT(intel_test_spend_slots);

/* How often this CPU's topdown registers were written. Hardware cannot tell. */
u64 intel_test_topdown_writes(void)
{
	u64 writes = 0;

	if (intel_test_on_model())
		rdmsrq(MSR_MODEL_WRITES, writes);
	return writes;
}
EXPORT_SYMBOL_IF_KUNIT(intel_test_topdown_writes);

MODULE_DESCRIPTION("Fixtures for the perf KUnit tests on Intel PMUs");
MODULE_IMPORT_NS("EXPORTED_FOR_KUNIT_TESTING");
MODULE_LICENSE("GPL");
