CREATE TABLE `accounts` (
	`id` text PRIMARY KEY NOT NULL,
	`evidence` text NOT NULL,
	`version` integer NOT NULL,
	`state` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `activities` (
	`account` text NOT NULL,
	`id` text NOT NULL,
	`seq` integer NOT NULL,
	PRIMARY KEY(`account`, `id`)
);
--> statement-breakpoint
CREATE TABLE `api_keys` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`name` text NOT NULL,
	`role` text NOT NULL,
	`accounts` text,
	`added_at` text NOT NULL,
	`revoked_at` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `api_keys_hash_unique` ON `api_keys` (`hash`);
--> statement-breakpoint
CREATE UNIQUE INDEX `api_keys_live_name` ON `api_keys` (`name`) WHERE revoked_at IS NULL;
--> statement-breakpoint
CREATE TABLE `audit_blocks` (
	`last_seq` integer PRIMARY KEY NOT NULL,
	`last_hash` text NOT NULL,
	`root` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `audit_checkpoints` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`seq` integer NOT NULL,
	`key_id` text NOT NULL,
	`checkpoint` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `audit_checkpoints_seq` ON `audit_checkpoints` (`seq`,`key_id`);
--> statement-breakpoint
CREATE TABLE `audit_days` (
	`day` text PRIMARY KEY NOT NULL,
	`first_seq` integer NOT NULL,
	`last_seq` integer NOT NULL,
	`root` text NOT NULL,
	`prev_root` text NOT NULL,
	`checkpoint` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `audit_days_last_seq_unique` ON `audit_days` (`last_seq`);
--> statement-breakpoint
CREATE TABLE `audit_targets` (
	`id` text PRIMARY KEY NOT NULL,
	`kind` text NOT NULL,
	`address` text NOT NULL,
	`cursor` integer NOT NULL,
	`failures` integer NOT NULL,
	`due_at` text NOT NULL,
	`result` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `audit_targets_address_unique` ON `audit_targets` (`address`);
--> statement-breakpoint
CREATE TABLE `breaks` (
	`seq` integer PRIMARY KEY NOT NULL,
	`account` text NOT NULL,
	`at` text NOT NULL,
	`kind` text NOT NULL,
	`symbol` text NOT NULL,
	`decision_id` text,
	`ours` text,
	`theirs` text,
	`status` text NOT NULL,
	`acknowledged_by` text,
	`acknowledged_at` text,
	`note` text
);
--> statement-breakpoint
CREATE INDEX `breaks_account` ON `breaks` (`account`);
--> statement-breakpoint
CREATE INDEX `breaks_open` ON `breaks` (`account`) WHERE status = 'open';
--> statement-breakpoint
CREATE TABLE `closed_trades` (
	`seq` integer PRIMARY KEY NOT NULL,
	`account` text NOT NULL,
	`symbol` text NOT NULL,
	`closed_at` text NOT NULL,
	`size` text NOT NULL,
	`net` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `closed_trades_account` ON `closed_trades` (`account`);
--> statement-breakpoint
CREATE TABLE `contents` (
	`hash` text PRIMARY KEY NOT NULL,
	`deflated` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `credentials` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`provider_id` text NOT NULL,
	`subject` text NOT NULL,
	`password_hash` text,
	`access_token` text,
	`refresh_token` text,
	`id_token` text,
	`access_token_expires_at` integer,
	`refresh_token_expires_at` integer,
	`scope` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `credentials_user` ON `credentials` (`user_id`);
--> statement-breakpoint
CREATE TABLE `decisions` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`at` text NOT NULL,
	`account` text NOT NULL,
	`evidence` text NOT NULL,
	`kind` text NOT NULL,
	`request_id` text NOT NULL,
	`agent` text NOT NULL,
	`strategy` text,
	`model` text,
	`action_type` text NOT NULL,
	`symbol` text,
	`side` text,
	`qty` text,
	`mandate_version` integer NOT NULL,
	`verdict` text NOT NULL,
	`codes` text NOT NULL,
	`flags` text NOT NULL,
	`summary` text NOT NULL,
	`order_status` text,
	`hold_status` text,
	`reviewed` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `decisions_id_unique` ON `decisions` (`id`);
--> statement-breakpoint
CREATE INDEX `decisions_account` ON `decisions` (`account`);
--> statement-breakpoint
CREATE INDEX `decisions_at` ON `decisions` (`at`);
--> statement-breakpoint
CREATE INDEX `decisions_account_at` ON `decisions` (`account`,`at`);
--> statement-breakpoint
CREATE INDEX `decisions_agent` ON `decisions` (`agent`);
--> statement-breakpoint
CREATE INDEX `decisions_model` ON `decisions` (`model`) WHERE model IS NOT NULL;
--> statement-breakpoint
CREATE INDEX `decisions_strategy` ON `decisions` (`strategy`) WHERE strategy IS NOT NULL;
--> statement-breakpoint
CREATE INDEX `decisions_symbol` ON `decisions` (`symbol`) WHERE symbol IS NOT NULL;
--> statement-breakpoint
CREATE INDEX `decisions_mandate_version` ON `decisions` (`mandate_version`) WHERE mandate_version > 0;
--> statement-breakpoint
CREATE INDEX `decisions_evidence` ON `decisions` (`evidence`);
--> statement-breakpoint
CREATE INDEX `decisions_verdict` ON `decisions` (`verdict`);
--> statement-breakpoint
CREATE INDEX `decisions_waiting` ON `decisions` (`hold_status`) WHERE hold_status = 'waiting';
--> statement-breakpoint
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` text NOT NULL,
	`type` text NOT NULL,
	`account` text,
	`body` text NOT NULL,
	`prev` text NOT NULL,
	`hash` text NOT NULL,
	`decision_id` text
);
--> statement-breakpoint
CREATE INDEX `events_decision` ON `events` (`decision_id`) WHERE decision_id IS NOT NULL;
--> statement-breakpoint
CREATE INDEX `events_account` ON `events` (`account`);
--> statement-breakpoint
CREATE INDEX `events_equity` ON `events` (`account`) WHERE type = 'equity.read';
--> statement-breakpoint
CREATE TABLE `feed_accounts` (
	`account` text PRIMARY KEY NOT NULL,
	`version` integer NOT NULL,
	`board` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `feed_activity` (
	`account` text NOT NULL,
	`seq` integer NOT NULL,
	`id` text NOT NULL,
	`body` text NOT NULL,
	PRIMARY KEY(`account`, `seq`)
);
--> statement-breakpoint
CREATE UNIQUE INDEX `feed_activity_id` ON `feed_activity` (`account`,`id`);
--> statement-breakpoint
CREATE TABLE `feed_orders` (
	`account` text NOT NULL,
	`client_order_id` text NOT NULL,
	`waiting` integer NOT NULL,
	`body` text NOT NULL,
	PRIMARY KEY(`account`, `client_order_id`)
);
--> statement-breakpoint
CREATE INDEX `feed_orders_waiting` ON `feed_orders` (`account`) WHERE waiting = 1;
--> statement-breakpoint
CREATE TABLE `fixture_results` (
	`run_id` text NOT NULL,
	`position` integer NOT NULL,
	`fixture` text,
	`title` text NOT NULL,
	`about` text,
	`file` text NOT NULL,
	`passed` integer NOT NULL,
	`steps` text NOT NULL,
	PRIMARY KEY(`run_id`, `position`)
);
--> statement-breakpoint
CREATE INDEX `fixture_results_fixture` ON `fixture_results` (`fixture`);
--> statement-breakpoint
CREATE TABLE `fixture_runs` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`at` text NOT NULL,
	`author` text NOT NULL,
	`label` text NOT NULL,
	`passed` integer NOT NULL,
	`failed` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `fixture_runs_id_unique` ON `fixture_runs` (`id`);
--> statement-breakpoint
CREATE TABLE `history_chunks` (
	`seq` integer PRIMARY KEY NOT NULL,
	`import_id` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `history_chunks_import` ON `history_chunks` (`import_id`);
--> statement-breakpoint
CREATE TABLE `history_imports` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`account` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `history_imports_id_unique` ON `history_imports` (`id`);
--> statement-breakpoint
CREATE INDEX `history_imports_account` ON `history_imports` (`account`);
--> statement-breakpoint
CREATE TABLE `leases` (
	`name` text PRIMARY KEY NOT NULL,
	`holder` text NOT NULL,
	`stand_in` integer NOT NULL,
	`expires_at_ms` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `mandates` (
	`account` text NOT NULL,
	`version` integer NOT NULL,
	`seq` integer NOT NULL,
	`at` text NOT NULL,
	`author` text NOT NULL,
	`hash` text NOT NULL,
	`note` text,
	PRIMARY KEY(`account`, `version`)
);
--> statement-breakpoint
CREATE TABLE `memory_items` (
	`seq` integer PRIMARY KEY NOT NULL,
	`space` text NOT NULL,
	`id` text NOT NULL,
	`owner` text,
	`kind` text,
	`basis` text,
	`parent_request` text,
	`text` text NOT NULL,
	`source` text NOT NULL,
	`observed_at` text NOT NULL,
	`effective_from` text,
	`effective_until` text,
	`supersedes` text,
	`supersedes_seq` integer,
	`symbol` text,
	`venue` text,
	`account` text,
	`mandate_version` integer,
	`snapshot_id` text,
	`portfolio` text,
	`sameness` text NOT NULL,
	`recorded_at` text NOT NULL,
	`recorded_by` text NOT NULL,
	`retired_seq` integer,
	`retired_at` text,
	`retired_by` text,
	`retired_note` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `memory_items_id` ON `memory_items` (`id`,`space`);
--> statement-breakpoint
CREATE INDEX `memory_items_owner` ON `memory_items` (`owner`);
--> statement-breakpoint
CREATE INDEX `memory_items_sameness` ON `memory_items` (`sameness`,`observed_at`);
--> statement-breakpoint
CREATE INDEX `memory_items_supersedes` ON `memory_items` (`supersedes_seq`) WHERE supersedes_seq IS NOT NULL;
--> statement-breakpoint
CREATE TABLE `memory_retrievals` (
	`seq` integer PRIMARY KEY NOT NULL,
	`account` text NOT NULL,
	`snapshot_id` text NOT NULL,
	`parent_request` text
);
--> statement-breakpoint
CREATE INDEX `memory_retrievals_snapshot` ON `memory_retrievals` (`snapshot_id`);
--> statement-breakpoint
CREATE INDEX `memory_retrievals_request` ON `memory_retrievals` (`account`,`parent_request`) WHERE parent_request IS NOT NULL;
--> statement-breakpoint
CREATE TABLE `memory_uses` (
	`item_seq` integer NOT NULL,
	`decision_id` text NOT NULL,
	`standing` text NOT NULL,
	PRIMARY KEY(`item_seq`, `decision_id`)
);
--> statement-breakpoint
CREATE TABLE `orders` (
	`decision_id` text PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL,
	`account` text NOT NULL,
	`sent_at` text NOT NULL,
	`symbol` text NOT NULL,
	`side` text NOT NULL,
	`role` text NOT NULL,
	`qty` text NOT NULL,
	`asked_size` text NOT NULL,
	`prices` text NOT NULL,
	`notional` text,
	`approved` integer NOT NULL,
	`status` text
);
--> statement-breakpoint
CREATE INDEX `orders_recent` ON `orders` (`account`,`sent_at`,`role`);
--> statement-breakpoint
CREATE INDEX `orders_failed` ON `orders` (`account`,`sent_at`) WHERE status IN ('refused', 'not_placed');
--> statement-breakpoint
CREATE TABLE `paper_accounts` (
	`id` text PRIMARY KEY NOT NULL,
	`books` text NOT NULL,
	`symbols` text NOT NULL,
	`resting` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `paper_accounts_resting` ON `paper_accounts` (`id`) WHERE resting = 1;
--> statement-breakpoint
CREATE TABLE `paper_activity` (
	`account` text NOT NULL,
	`seq` integer NOT NULL,
	`id` text NOT NULL,
	`symbol` text NOT NULL,
	`body` text NOT NULL,
	PRIMARY KEY(`account`, `seq`)
);
--> statement-breakpoint
CREATE INDEX `paper_activity_id` ON `paper_activity` (`account`,`id`);
--> statement-breakpoint
CREATE TABLE `paper_exchange` (
	`id` integer PRIMARY KEY NOT NULL,
	`version` integer NOT NULL,
	`market` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `paper_listings` (
	`symbol` text PRIMARY KEY NOT NULL,
	`listing` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `paper_orders` (
	`account` text NOT NULL,
	`client_order_id` text NOT NULL,
	`body` text NOT NULL,
	PRIMARY KEY(`account`, `client_order_id`)
);
--> statement-breakpoint
CREATE TABLE `password_links` (
	`user_id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`expires_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `password_links_hash_unique` ON `password_links` (`hash`);
--> statement-breakpoint
CREATE TABLE `plans` (
	`account` text NOT NULL,
	`id` text NOT NULL,
	`seq` integer NOT NULL,
	`expires_at` text NOT NULL,
	`cancelled_seq` integer,
	`plan` text NOT NULL,
	PRIMARY KEY(`account`, `id`)
);
--> statement-breakpoint
CREATE INDEX `plans_expiry` ON `plans` (`account`,`expires_at`);
--> statement-breakpoint
CREATE TABLE `preconditions` (
	`holds` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `research_runs` (
	`id` text PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL,
	`step` integer NOT NULL,
	`kind` text NOT NULL,
	`label` text NOT NULL,
	`author` text NOT NULL,
	`account` text,
	`model` text,
	`series` text,
	`settings` text NOT NULL,
	`status` text NOT NULL,
	`done` integer NOT NULL,
	`total` integer NOT NULL,
	`trials` integer NOT NULL,
	`holdout_seq` integer,
	`summary` text,
	`result` text,
	`started_at` text NOT NULL,
	`ended_at` text
);
--> statement-breakpoint
CREATE INDEX `research_runs_seq` ON `research_runs` (`seq`);
--> statement-breakpoint
CREATE TABLE `research_steps` (
	`run_id` text NOT NULL,
	`step` integer NOT NULL,
	PRIMARY KEY(`run_id`, `step`)
);
--> statement-breakpoint
CREATE TABLE `research_work` (
	`run_id` text PRIMARY KEY NOT NULL,
	`lease_until_ms` integer NOT NULL,
	`state` text
);
--> statement-breakpoint
CREATE TABLE `saved_views` (
	`owner` text NOT NULL,
	`name` text NOT NULL,
	`search` text NOT NULL,
	PRIMARY KEY(`owner`, `name`)
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`token` text NOT NULL,
	`expires_at` integer NOT NULL,
	`ip_address` text,
	`user_agent` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_token_unique` ON `sessions` (`token`);
--> statement-breakpoint
CREATE INDEX `sessions_user` ON `sessions` (`user_id`);
--> statement-breakpoint
CREATE TABLE `setup_tokens` (
	`hash` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `shown_calls` (
	`seq` integer PRIMARY KEY NOT NULL,
	`account` text NOT NULL,
	`agent` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `shown_calls_agent` ON `shown_calls` (`account`,`agent`);
--> statement-breakpoint
CREATE TABLE `shown_values` (
	`account` text NOT NULL,
	`agent` text NOT NULL,
	`subject` text NOT NULL,
	`seq` integer NOT NULL,
	`at` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`account`, `agent`, `subject`)
);
--> statement-breakpoint
CREATE TABLE `sign_in_attempts` (
	`email_hash` text NOT NULL,
	`client` text NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `sign_in_attempts_email` ON `sign_in_attempts` (`email_hash`);
--> statement-breakpoint
CREATE INDEX `sign_in_attempts_client` ON `sign_in_attempts` (`client`);
--> statement-breakpoint
CREATE INDEX `sign_in_attempts_at` ON `sign_in_attempts` (`at`);
--> statement-breakpoint
CREATE TABLE `signing_keys` (
	`key_id` text PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL,
	`added_at` text NOT NULL,
	`replaces` text NOT NULL,
	`record` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `signing_keys_replaces_unique` ON `signing_keys` (`replaces`);
--> statement-breakpoint
CREATE TABLE `snapshots` (
	`id` text PRIMARY KEY NOT NULL,
	`account` text NOT NULL,
	`seq` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sync_cursors` (
	`account` text PRIMARY KEY NOT NULL,
	`venue` text NOT NULL,
	`owner` text NOT NULL,
	`cursor` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `timestamp_authorities` (
	`seq` integer PRIMARY KEY NOT NULL,
	`url` text,
	`certificates` text
);
--> statement-breakpoint
CREATE TABLE `timestamp_retries` (
	`authority_seq` integer PRIMARY KEY NOT NULL,
	`attempts` integer NOT NULL,
	`message` text NOT NULL,
	`retry_at` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `timestamps` (
	`day` text PRIMARY KEY NOT NULL,
	`root` text NOT NULL,
	`token` text NOT NULL,
	`time` text NOT NULL,
	`signer` text NOT NULL,
	`authority_seq` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `trade_embeddings` (
	`trade_key` integer PRIMARY KEY NOT NULL,
	`space` text NOT NULL,
	`dimensions` integer NOT NULL,
	`vector` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `trade_openings` (
	`account` text NOT NULL,
	`symbol` text NOT NULL,
	`at` text NOT NULL,
	`decision_id` text,
	`stop` text,
	PRIMARY KEY(`account`, `symbol`)
);
--> statement-breakpoint
CREATE TABLE `trades` (
	`key` integer PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL,
	`import_id` text,
	`account` text NOT NULL,
	`id` text NOT NULL,
	`origin` text NOT NULL,
	`symbol` text,
	`strategy` text,
	`currency` text,
	`closed_at` text,
	`loss` integer,
	`decision_id` text,
	`stop` text,
	`body` text
);
--> statement-breakpoint
CREATE INDEX `trades_id` ON `trades` (`account`,`id`);
--> statement-breakpoint
CREATE INDEX `trades_closed` ON `trades` (`account`,`closed_at`);
--> statement-breakpoint
CREATE INDEX `trades_symbol` ON `trades` (`account`,`symbol`,`closed_at`);
--> statement-breakpoint
CREATE INDEX `trades_losses` ON `trades` (`account`,`symbol`,`loss`,`closed_at`);
--> statement-breakpoint
CREATE TABLE `unrecorded_orders` (
	`decision_id` text PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`email` text NOT NULL,
	`email_verified` integer DEFAULT false NOT NULL,
	`image` text,
	`role` text NOT NULL,
	`accounts` text,
	`disabled` integer DEFAULT false NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `users_email_unique` ON `users` (`email`);
--> statement-breakpoint
CREATE TABLE `verifications` (
	`id` text PRIMARY KEY NOT NULL,
	`identifier` text NOT NULL,
	`value` text NOT NULL,
	`expires_at` integer NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `watches` (
	`id` integer PRIMARY KEY NOT NULL,
	`first_pass_at` text NOT NULL,
	`last_pass_at` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `webhook_deliveries` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`webhook_id` text NOT NULL,
	`seq` integer,
	`notice` text NOT NULL,
	`status` text NOT NULL,
	`attempts` integer NOT NULL,
	`due_at` text NOT NULL,
	`claim` text,
	`result` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `webhook_deliveries_event` ON `webhook_deliveries` (`webhook_id`,`seq`);
--> statement-breakpoint
CREATE INDEX `webhook_deliveries_due` ON `webhook_deliveries` (`webhook_id`,`due_at`) WHERE status = 'waiting';
--> statement-breakpoint
CREATE TABLE `webhooks` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`format` text NOT NULL,
	`url` text NOT NULL,
	`kinds` text NOT NULL,
	`cursor` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `webhooks_name_unique` ON `webhooks` (`name`);
--> statement-breakpoint
CREATE TRIGGER `events_refuse_update` BEFORE UPDATE ON `events`
BEGIN SELECT RAISE(ABORT, 'The log is append-only: an event cannot be changed.'); END;
--> statement-breakpoint
CREATE TRIGGER `events_refuse_delete` BEFORE DELETE ON `events`
BEGIN SELECT RAISE(ABORT, 'The log is append-only: an event cannot be deleted.'); END;
--> statement-breakpoint
-- Full text of memory. A row's id is the seq of its item.
CREATE VIRTUAL TABLE memory_search USING fts5(words, tokenize = 'porter unicode61 remove_diacritics 2');
--> statement-breakpoint
-- Counts of decisions. An empty account stands for all accounts, and an empty bucket for all time.
-- The key keeps the rows that one decision changes on few pages.
CREATE TABLE decision_counts (
  account text NOT NULL,
  span text NOT NULL,
  bucket text NOT NULL,
  dimension text NOT NULL,
  value text NOT NULL,
  verdict text NOT NULL,
  evidence text NOT NULL,
  n integer NOT NULL,
  PRIMARY KEY (account, span, bucket, dimension, value, verdict, evidence)
) WITHOUT ROWID;
--> statement-breakpoint
-- The decisions that carry each reason code and flag.
CREATE TABLE decision_tags (
  dimension text NOT NULL,
  value text NOT NULL,
  seq integer NOT NULL,
  PRIMARY KEY (dimension, value, seq)
) WITHOUT ROWID;
--> statement-breakpoint
-- Full text of decisions. A row's id is the seq of its decision.
CREATE VIRTUAL TABLE decision_search USING fts5(words, tokenize = 'porter unicode61 remove_diacritics 2');
