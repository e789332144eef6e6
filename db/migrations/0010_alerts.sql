CREATE TABLE `last_calls` (
	`account` text NOT NULL,
	`agent` text NOT NULL,
	`at` text NOT NULL,
	PRIMARY KEY(`account`, `agent`)
);
--> statement-breakpoint
CREATE TABLE `raised_alerts` (
	`subject` text NOT NULL,
	`name` text NOT NULL,
	PRIMARY KEY(`subject`, `name`)
);
--> statement-breakpoint
CREATE TABLE `silences` (
	`account` text PRIMARY KEY NOT NULL,
	`last_call_at` text NOT NULL,
	`open_ms` integer NOT NULL,
	`counted_to` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `life_signs` (
	`name` text PRIMARY KEY NOT NULL,
	`at` text NOT NULL
);
