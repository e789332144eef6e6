CREATE TABLE `cash_moves` (
	`seq` integer PRIMARY KEY NOT NULL,
	`account` text NOT NULL,
	`at` text NOT NULL,
	`kind` text NOT NULL,
	`amount` text NOT NULL,
	`symbol` text,
	`label` text,
	`in_trade` integer DEFAULT false NOT NULL,
	`change_id` integer,
	`rest` text,
	`taken_as` text,
	`rebooked_as` text,
	`marked_by` text,
	`note` text
);
--> statement-breakpoint
CREATE INDEX `cash_moves_account` ON `cash_moves` (`account`);--> statement-breakpoint
CREATE INDEX `cash_moves_change` ON `cash_moves` (`account`,`change_id`) WHERE change_id IS NOT NULL;