CREATE TABLE `webhook_lanes` (
	`webhook_id` text NOT NULL,
	`account` text NOT NULL,
	`kind` text NOT NULL,
	`after_seq` integer NOT NULL,
	`last_seq` integer NOT NULL,
	`refilled_at_ms` integer DEFAULT 0 NOT NULL,
	PRIMARY KEY(`webhook_id`, `account`, `kind`)
);
--> statement-breakpoint
ALTER TABLE `webhooks` ADD `last_account` text;