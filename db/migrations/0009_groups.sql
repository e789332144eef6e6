CREATE TABLE `group_cash_seen` (
	`group_name` text PRIMARY KEY NOT NULL,
	`seen` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `group_members` (
	`group_name` text NOT NULL,
	`account` text NOT NULL,
	PRIMARY KEY(`group_name`, `account`)
);
--> statement-breakpoint
CREATE INDEX `group_members_account` ON `group_members` (`account`);--> statement-breakpoint
CREATE TABLE `group_totals` (
	`group_name` text PRIMARY KEY NOT NULL,
	`totals` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `group_versions` (
	`group_name` text NOT NULL,
	`version` integer NOT NULL,
	`seq` integer NOT NULL,
	`at` text NOT NULL,
	`author` text NOT NULL,
	`note` text,
	`accounts` text NOT NULL,
	`limits` text NOT NULL,
	PRIMARY KEY(`group_name`, `version`)
);
--> statement-breakpoint
CREATE TABLE `groups` (
	`name` text PRIMARY KEY NOT NULL,
	`revision` integer NOT NULL,
	`version` integer NOT NULL,
	`limits` text NOT NULL,
	`size` integer NOT NULL,
	`currency` text NOT NULL,
	`halt` text,
	`book` text NOT NULL,
	`daily_loss_until` text,
	`drawdown_latched` integer DEFAULT false NOT NULL,
	`certain_loss_seq` integer
);
--> statement-breakpoint
CREATE TABLE `member_reads` (
	`account` text NOT NULL,
	`group_name` text NOT NULL,
	`read_at` text NOT NULL,
	`fresh_until` text NOT NULL,
	PRIMARY KEY(`account`, `group_name`)
);
--> statement-breakpoint
CREATE INDEX `member_reads_fresh` ON `member_reads` (`group_name`,`fresh_until`);--> statement-breakpoint
CREATE INDEX `member_reads_at` ON `member_reads` (`group_name`,`read_at`);