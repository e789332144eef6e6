CREATE TABLE `leg_prices` (
	`account` text NOT NULL,
	`symbol` text NOT NULL,
	`parent` text NOT NULL,
	`leg` text NOT NULL,
	`price` real NOT NULL,
	PRIMARY KEY(`account`, `symbol`, `parent`, `leg`, `price`)
);
--> statement-breakpoint
CREATE TABLE `memberships` (
	`group_name` text NOT NULL,
	`account` text NOT NULL,
	`joined_seq` integer NOT NULL,
	`joined_at` text NOT NULL,
	`left_seq` integer,
	`left_at` text,
	PRIMARY KEY(`group_name`, `account`, `joined_seq`)
);
--> statement-breakpoint
CREATE INDEX `memberships_account` ON `memberships` (`account`);--> statement-breakpoint
CREATE TABLE `timeline` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` text NOT NULL,
	`account` text,
	`group_name` text,
	`kind` text NOT NULL,
	`type` text NOT NULL,
	`symbol` text,
	`decision_id` text,
	`author` text,
	`note` text,
	`facts` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `timeline_account` ON `timeline` (`account`,`kind`,`at`);--> statement-breakpoint
CREATE INDEX `timeline_group` ON `timeline` (`group_name`,`kind`,`at`) WHERE group_name IS NOT NULL;