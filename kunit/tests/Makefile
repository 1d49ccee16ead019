# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_PERF_KUNIT_FIXTURES) += perf_kunit_fixtures.o
perf_kunit_fixtures-y := fixtures.o mock_pmu.o
perf_kunit_fixtures-y += mock_topdown.o

obj-$(CONFIG_PERF_GROUP_CREATE_KUNIT_TEST) += perf_group_create_kunit.o
obj-$(CONFIG_PERF_GROUP_READ_KUNIT_TEST) += perf_group_read_kunit.o
obj-$(CONFIG_PERF_GROUP_PMUV3_KUNIT_TEST) += perf_group_pmuv3_kunit.o
obj-$(CONFIG_PERF_KUNIT_INTEL_FIXTURES) += intel_fixtures.o
obj-$(CONFIG_PERF_GROUP_INTEL_KUNIT_TEST) += perf_group_intel_kunit.o
obj-$(CONFIG_PERF_GROUP_AMD_KUNIT_TEST) += perf_group_amd_kunit.o
obj-$(CONFIG_PERF_GROUP_DETACH_KUNIT_TEST) += perf_group_detach_kunit.o
obj-$(CONFIG_PERF_TOPDOWN_KUNIT_TEST) += perf_topdown_kunit.o
obj-$(CONFIG_PERF_TOPDOWN_INTEL_KUNIT_TEST) += perf_topdown_intel_kunit.o
obj-$(CONFIG_PERF_TOPDOWN_GUESTS_KUNIT_TEST) += perf_topdown_guests_kunit.o
obj-$(CONFIG_PERF_GROUP_LIFETIME_KUNIT_TEST) += perf_group_lifetime_kunit.o
obj-$(CONFIG_PERF_GROUP_MODEL_KUNIT_TEST) += perf_group_model_kunit.o
obj-$(CONFIG_PERF_TOGGLE_INHERIT_KUNIT_TEST) += perf_toggle_inherit_kunit.o
obj-$(CONFIG_PERF_TOGGLE_CALLS_KUNIT_TEST) += perf_toggle_calls_kunit.o
