CREATE TABLE `memory_writers` (
	`name` text PRIMARY KEY NOT NULL,
	`accounts` text
);
--> statement-breakpoint
ALTER TABLE `memory_items` ADD `writer_accounts` text;