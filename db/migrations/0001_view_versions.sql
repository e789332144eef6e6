CREATE TABLE `view_versions` (
	`name` text PRIMARY KEY NOT NULL,
	`version` integer NOT NULL,
	`rebuilt_to` integer
);
--> statement-breakpoint
-- The views as the first migration's release wrote them.
INSERT INTO `view_versions` (`name`, `version`) VALUES
  ('accounts', 1), ('decisions', 1), ('search', 1), ('memory', 1), ('plans', 1),
  ('research', 1), ('shown', 1), ('trades', 1), ('timestamps', 1), ('audit', 1);
--> statement-breakpoint
-- A process that was started before the upgrade must not act on half a view.
CREATE TRIGGER `events_wait_for_views` BEFORE INSERT ON `events`
WHEN EXISTS (SELECT 1 FROM `view_versions` WHERE `rebuilt_to` IS NOT NULL)
BEGIN SELECT RAISE(ABORT, 'Nothing can be stored while an upgrade rebuilds the views. Restart Countersign.'); END;
