CREATE TABLE `ended_periods` (
	`period` text NOT NULL,
	`subject` text NOT NULL,
	`first_day` text NOT NULL,
	PRIMARY KEY(`period`, `subject`, `first_day`)
);
