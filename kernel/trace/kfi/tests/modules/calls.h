/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Calls of known shape and length. The selftests know these functions by name.
 * They are global so that the compiler neither clones nor merges them.
 */
#ifndef _KFI_TESTS_CALLS_H
#define _KFI_TESTS_CALLS_H

#include <linux/types.h>

/* Ends a function whose last call must not become a jump */
#define no_tail_call() barrier()

/* The shapes. calls.c draws each, and says what its numbers are. */
void kfi_test_busy(unsigned int us, unsigned int unused);
void kfi_test_sleep(unsigned int us, unsigned int unused);
void kfi_test_naps(unsigned int us, unsigned int times);
void kfi_test_tick(unsigned int unused, unsigned int unused_too);
void kfi_test_top(unsigned int us, unsigned int fast);
void kfi_test_recurse(unsigned int levels, unsigned int us);
void kfi_test_tail(unsigned int us, unsigned int unused);
void kfi_test_migrate(unsigned int us, unsigned int unused);
void kfi_test_hardirq(unsigned int us, unsigned int unused);
void kfi_test_softirq(unsigned int us, unsigned int unused);
void kfi_test_storm(unsigned int us, unsigned int interrupts);
void kfi_test_needle(unsigned int us, unsigned int fast);
void kfi_masked(unsigned int times, unsigned int unused);
void kfi_due(unsigned int unused, unsigned int unused_too);
void kfi_nest(unsigned int unused, unsigned int unused_too);
void kfi_race(unsigned int times, unsigned int unused);
void kfi_twins(unsigned int here, unsigned int there);
void kfi_hog(unsigned int us, unsigned int unused);
void kfi_test_oops(unsigned int us, unsigned int unused);
void kfi_test_park(unsigned int us, unsigned int unused);

/* Their parts */
void kfi_test_fast(void);
void kfi_test_middle(unsigned int us, unsigned int fast);
void kfi_test_fan(unsigned int times, unsigned int unused);
void kfi_test_leaf(unsigned int us);
void kfi_test_nested(int bits[2]);
void kfi_test_jumper(unsigned int us);
void kfi_test_handler(unsigned int us);
void kfi_test_oops_middle(void);
void kfi_test_oops_leaf(void);
void kfi_call_other_twin(unsigned int times);

extern atomic_t kfi_parked;
void kfi_unpark(void);

/* The shapes with a planted wait, which waits.c draws. Each returns 0 or an errno. */
struct kfi_scene;
int kfi_plant_mutex_sleep(struct kfi_scene *scene);
int kfi_plant_mutex_busy(struct kfi_scene *scene);
int kfi_plant_mutex_spin(struct kfi_scene *scene);
int kfi_plant_rwsem_spin(struct kfi_scene *scene);
int kfi_plant_relay(struct kfi_scene *scene);
int kfi_plant_old_hand(struct kfi_scene *scene);
int kfi_plant_work(struct kfi_scene *scene);
int kfi_plant_device(struct kfi_scene *scene);
int kfi_plant_late_rt(struct kfi_scene *scene);
int kfi_plant_late_softirq(struct kfi_scene *scene);
int kfi_plant_late_hrtimer(struct kfi_scene *scene);
int kfi_plant_late_second(struct kfi_scene *scene);
int kfi_plant_late_wheel(struct kfi_scene *scene);
int kfi_plant_preempted(struct kfi_scene *scene);

/* exiting.c */
int kfi_plant_exit_running(struct kfi_scene *scene);
int kfi_plant_exit_preempted(struct kfi_scene *scene);

/* scene.c */
int kfi_run_scene(int (*plant)(struct kfi_scene *scene), unsigned int us, unsigned int late_us);

/* module.c */
extern u64 kfi_elapsed_ns;
extern u32 kfi_culprit_pid;

/* skew.c */
struct dentry;
void kfi_add_skew_file(struct dentry *dir);

#endif /* _KFI_TESTS_CALLS_H */
