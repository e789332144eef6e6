CREATE TRIGGER `events_refuse_update` BEFORE UPDATE ON `events`
BEGIN SELECT RAISE(ABORT, 'The log is append-only: an event cannot be changed.'); END;
--> statement-breakpoint
CREATE TRIGGER `events_refuse_delete` BEFORE DELETE ON `events`
BEGIN SELECT RAISE(ABORT, 'The log is append-only: an event cannot be deleted.'); END;
