PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE `project` (
          `id` text PRIMARY KEY,
          `worktree` text NOT NULL,
          `vcs` text,
          `name` text,
          `icon_url` text,
          `icon_url_override` text,
          `icon_color` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_initialized` integer,
          `sandboxes` text NOT NULL,
          `commands` text
        );
INSERT INTO project VALUES('ef0bfd17cd78fafd5dc7dbc78bb75556589b9014','/home/user/proj','git',NULL,NULL,NULL,NULL,1798177204946,1798177204946,NULL,'[]',NULL);
CREATE TABLE `message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
INSERT INTO message VALUES('msg_2abb6d80b001dsqtpA6O3rZpa0','ses_d54492879ffemA2yIGHoLLWI2O',1798177216523,1798177220044,'{"role":"user","time":{"created":1798177216523},"agent":"build","model":{"providerID":"lab","modelID":"scripted"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2abb6d86a001vJhOdQBGl1H9nI','ses_d54492879ffemA2yIGHoLLWI2O',1798177216618,1798177219961,'{"parentID":"msg_2abb6d80b001dsqtpA6O3rZpa0","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0.00122,"tokens":{"total":1058,"input":600,"output":51,"reasoning":7,"cache":{"write":0,"read":400}},"modelID":"scripted","providerID":"lab","time":{"created":1798177216618,"completed":1798177219960},"finish":"stop"}');
INSERT INTO message VALUES('msg_2abb6f69f001VbnZS3uQ8BWArV','ses_d54492879ffemA2yIGHoLLWI2O',1798177224351,1798177231649,'{"role":"user","time":{"created":1798177224351},"agent":"build","model":{"providerID":"lab","modelID":"scripted"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2abb6f6bd001gS4It9hetVqCbj','ses_d54492879ffemA2yIGHoLLWI2O',1798177224381,1798177231591,'{"parentID":"msg_2abb6f69f001VbnZS3uQ8BWArV","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0.00187,"tokens":{"total":2059,"input":1200,"output":52,"reasoning":7,"cache":{"write":0,"read":800}},"modelID":"scripted","providerID":"lab","time":{"created":1798177224381,"completed":1798177231590},"finish":"stop"}');
INSERT INTO message VALUES('msg_2abb7269c001HxNhTwH0B0CAGa','ses_d54492879ffemA2yIGHoLLWI2O',1798177236636,1798177236718,'{"role":"user","time":{"created":1798177236636},"agent":"build","model":{"providerID":"lab","modelID":"scripted"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2abb726a6001W5a1KlgwLErj7W','ses_d54492879ffemA2yIGHoLLWI2O',1798177236646,1798177236647,'{"parentID":"msg_2abb7269c001HxNhTwH0B0CAGa","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"modelID":"scripted","providerID":"lab","time":{"created":1798177236646}}');
CREATE TABLE `part` (
          `id` text PRIMARY KEY,
          `message_id` text NOT NULL,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_part_message_id_message_id_fk` FOREIGN KEY (`message_id`) REFERENCES `message`(`id`) ON DELETE CASCADE
        );
INSERT INTO part VALUES('prt_2abb6d811001SdTyWFN3p07FQR','msg_2abb6d80b001dsqtpA6O3rZpa0','ses_d54492879ffemA2yIGHoLLWI2O',1798177216546,1798177216564,'{"type":"text","text":"SAY hello"}');
INSERT INTO part VALUES('prt_2abb6e4be001DPhKbZa9Qp86Da','msg_2abb6d86a001vJhOdQBGl1H9nI','ses_d54492879ffemA2yIGHoLLWI2O',1798177219775,1798177219787,'{"type":"text","text":"hello","time":{"start":1798177219774,"end":1798177219781}}');
INSERT INTO part VALUES('prt_2abb6f6a8001BNfTqzWiF6Ew7U','msg_2abb6f69f001VbnZS3uQ8BWArV','ses_d54492879ffemA2yIGHoLLWI2O',1798177224366,1798177224366,'{"type":"text","text":"SLOW 7"}');
INSERT INTO part VALUES('prt_2abb6f755001CDGf6z7ac92vvq','msg_2abb6f6bd001gS4It9hetVqCbj','ses_d54492879ffemA2yIGHoLLWI2O',1798177224533,1798177231521,'{"type":"text","text":"tick tick tick tick tick tick tick slow finished","time":{"start":1798177224533,"end":1798177231518}}');
INSERT INTO part VALUES('prt_2abb7269c002aPvxhecejiZRu8','msg_2abb7269c001HxNhTwH0B0CAGa','ses_d54492879ffemA2yIGHoLLWI2O',1798177236638,1798177236639,'{"type":"text","text":"BASH touch made.txt; sleep 8"}');
INSERT INTO part VALUES('prt_2abb72703001oG5wb1gbvtGZ0k','msg_2abb726a6001W5a1KlgwLErj7W','ses_d54492879ffemA2yIGHoLLWI2O',1798177236739,1798177240205,'{"type":"tool","tool":"bash","callID":"call_4","state":{"metadata":{"output":""},"status":"running","input":{"command":"touch made.txt; sleep 8"},"time":{"start":1798177236751}}}');
CREATE TABLE `session` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `workspace_id` text,
          `parent_id` text,
          `slug` text NOT NULL,
          `directory` text NOT NULL,
          `path` text,
          `title` text NOT NULL,
          `version` text NOT NULL,
          `share_url` text,
          `summary_additions` integer,
          `summary_deletions` integer,
          `summary_files` integer,
          `summary_diffs` text,
          `metadata` text,
          `cost` real DEFAULT 0 NOT NULL,
          `tokens_input` integer DEFAULT 0 NOT NULL,
          `tokens_output` integer DEFAULT 0 NOT NULL,
          `tokens_reasoning` integer DEFAULT 0 NOT NULL,
          `tokens_cache_read` integer DEFAULT 0 NOT NULL,
          `tokens_cache_write` integer DEFAULT 0 NOT NULL,
          `revert` text,
          `permission` text,
          `agent` text,
          `model` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_compacting` integer,
          `time_archived` integer,
          CONSTRAINT `fk_session_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
INSERT INTO session VALUES('ses_d54492879ffemA2yIGHoLLWI2O','ef0bfd17cd78fafd5dc7dbc78bb75556589b9014',NULL,NULL,'mighty-circuit','/home/user/proj','','Scripted title','1.19.5',NULL,0,0,0,NULL,NULL,0.0030899999999999998648,1800,103,14,1200,0,NULL,NULL,'build','{"id":"scripted","providerID":"lab"}',1798177216390,1798177236710,NULL,NULL);
CREATE TABLE `todo` (
          `session_id` text NOT NULL,
          `content` text NOT NULL,
          `status` text NOT NULL,
          `priority` text NOT NULL,
          `position` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          CONSTRAINT `todo_pk` PRIMARY KEY(`session_id`, `position`),
          CONSTRAINT `fk_todo_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE INDEX `message_session_time_created_id_idx` ON `message` (`session_id`,`time_created`,`id`);
CREATE INDEX `part_message_id_id_idx` ON `part` (`message_id`,`id`);
CREATE INDEX `part_session_idx` ON `part` (`session_id`);
CREATE INDEX `session_project_idx` ON `session` (`project_id`);
CREATE INDEX `session_workspace_idx` ON `session` (`workspace_id`);
CREATE INDEX `session_parent_idx` ON `session` (`parent_id`);
COMMIT;
