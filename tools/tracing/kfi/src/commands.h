/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The function of each command. It gets the command's name as argv[0], and returns
 * the exit status.
 */
#ifndef KFI_COMMANDS_H
#define KFI_COMMANDS_H

int record_main(int argc, char **argv);
int recover_main(int argc, char **argv);
int new_main(int argc, char **argv);
int prime_main(int argc, char **argv);
int start_main(int argc, char **argv);
int stop_main(int argc, char **argv);
int status_main(int argc, char **argv);
int read_main(int argc, char **argv);
int watch_main(int argc, char **argv);
int report_main(int argc, char **argv);
int kd_main(int argc, char **argv);
int tree_main(int argc, char **argv);
int why_main(int argc, char **argv);
int errors_main(int argc, char **argv);
int diff_main(int argc, char **argv);
int flame_main(int argc, char **argv);
int boot_main(int argc, char **argv);
int export_main(int argc, char **argv);
int view_main(int argc, char **argv);
int resolve_main(int argc, char **argv);
int kptrace_main(int argc, char **argv);
int kptrace_report_main(int argc, char **argv);

#endif
