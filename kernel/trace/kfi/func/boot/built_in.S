/* SPDX-License-Identifier: GPL-2.0 */
/* The file that CONFIG_KFI_STATIC_CONF names. It is parsed at boot. */
	.section .init.rodata, "a"
	.global kfi_static_conf, kfi_static_conf_end
kfi_static_conf:
#ifdef STATIC_CONF
	.incbin STATIC_CONF
#endif
kfi_static_conf_end:
