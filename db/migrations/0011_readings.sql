CREATE TABLE `reading_hours` (
	`series` text NOT NULL,
	`hour` text NOT NULL,
	`n` integer NOT NULL,
	`low_equity` real NOT NULL,
	`low_equity_seq` integer NOT NULL,
	`high_equity` real NOT NULL,
	`high_equity_seq` integer NOT NULL,
	`low_result` real,
	`low_result_seq` integer NOT NULL,
	`high_result` real,
	`high_result_seq` integer NOT NULL,
	`high_gross` real,
	`high_gross_seq` integer NOT NULL,
	PRIMARY KEY(`series`, `hour`)
);
--> statement-breakpoint
CREATE TABLE `readings` (
	`seq` integer PRIMARY KEY NOT NULL,
	`series` text NOT NULL,
	`at` text NOT NULL,
	`equity` text NOT NULL,
	`result` text,
	`long` text,
	`short` text
);
--> statement-breakpoint
CREATE INDEX `readings_series` ON `readings` (`series`,`at`);