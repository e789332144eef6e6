CREATE TABLE `interim_checkpoints` (
	`last_seq` integer PRIMARY KEY NOT NULL,
	`day` text NOT NULL,
	`root` text NOT NULL,
	`checkpoint` text NOT NULL,
	`token` text,
	`time` text,
	`signer` text
);
--> statement-breakpoint
CREATE TABLE `clock_jumps` (
	`seq` integer PRIMARY KEY NOT NULL,
	`time` text NOT NULL,
	`log_at` text NOT NULL,
	`by_ms` integer,
	`offset_ms` integer NOT NULL,
	`confirmed_by` text
);
