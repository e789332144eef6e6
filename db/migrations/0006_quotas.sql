CREATE TABLE `quota_usage` (
	`quota_id` text NOT NULL,
	`day` text NOT NULL,
	`bytes` integer NOT NULL,
	`last_at` text NOT NULL,
	`noticed` integer NOT NULL,
	PRIMARY KEY(`quota_id`, `day`)
);
--> statement-breakpoint
ALTER TABLE `api_keys` ADD `daily_bytes` integer;