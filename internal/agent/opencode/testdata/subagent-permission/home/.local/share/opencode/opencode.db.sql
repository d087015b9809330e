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
INSERT INTO message VALUES('msg_2abb7269c001HxNhTwH0B0CAGa','ses_d54492879ffemA2yIGHoLLWI2O',1798177236636,1798177248480,'{"role":"user","time":{"created":1798177236636},"agent":"build","model":{"providerID":"lab","modelID":"scripted"},"summary":{"diffs":[{"file":"made.txt","patch":"Index: made.txt\n===================================================================\n--- made.txt\t\n+++ made.txt\t\n","additions":0,"deletions":0,"status":"added"}]}}');
INSERT INTO message VALUES('msg_2abb726a6001W5a1KlgwLErj7W','ses_d54492879ffemA2yIGHoLLWI2O',1798177236646,1798177248322,'{"parentID":"msg_2abb7269c001HxNhTwH0B0CAGa","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0.00252,"tokens":{"total":3060,"input":1800,"output":53,"reasoning":7,"cache":{"write":0,"read":1200}},"modelID":"scripted","providerID":"lab","time":{"created":1798177236646,"completed":1798177248321},"finish":"tool-calls"}');
INSERT INTO message VALUES('msg_2abb75444001PacUdZygwAIbpU','ses_d54492879ffemA2yIGHoLLWI2O',1798177248325,1798177248458,'{"parentID":"msg_2abb7269c001HxNhTwH0B0CAGa","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0.00317,"tokens":{"total":4061,"input":2400,"output":54,"reasoning":7,"cache":{"write":0,"read":1600}},"modelID":"scripted","providerID":"lab","time":{"created":1798177248325,"completed":1798177248457},"finish":"stop"}');
INSERT INTO message VALUES('msg_2abb769a50015KuYC3s2HDD2GJ','ses_d54492879ffemA2yIGHoLLWI2O',1798177253797,1798177255366,'{"role":"user","time":{"created":1798177253797},"agent":"build","model":{"providerID":"lab","modelID":"scripted"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2abb769bc001y5ig1TgwugytR3','ses_d54492879ffemA2yIGHoLLWI2O',1798177253820,1798177255353,'{"parentID":"msg_2abb769a50015KuYC3s2HDD2GJ","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0.00382,"tokens":{"total":5062,"input":3000,"output":55,"reasoning":7,"cache":{"write":0,"read":2000}},"modelID":"scripted","providerID":"lab","time":{"created":1798177253820,"completed":1798177255352},"finish":"tool-calls"}');
INSERT INTO message VALUES('msg_2abb78176001zpx3eBaFhArMsz','ses_d54492879ffemA2yIGHoLLWI2O',1798177259894,1798177259975,'{"role":"user","time":{"created":1798177259894},"agent":"build","model":{"providerID":"lab","modelID":"scripted"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2abb781890012x3Lgf167UJyiW','ses_d54492879ffemA2yIGHoLLWI2O',1798177259913,1798177264936,'{"parentID":"msg_2abb78176001zpx3eBaFhArMsz","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"modelID":"scripted","providerID":"lab","time":{"created":1798177259913,"completed":1798177264935},"error":{"name":"MessageAbortedError","data":{"message":"Aborted"}}}');
INSERT INTO message VALUES('msg_2abb7a6f1001SZswLYQbzKHwmO','ses_d54492879ffemA2yIGHoLLWI2O',1798177269489,1798177272191,'{"role":"user","time":{"created":1798177269489},"agent":"build","model":{"providerID":"lab","modelID":"scripted"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2abb7a712001uMvFkkBzKahU15','ses_d54492879ffemA2yIGHoLLWI2O',1798177269522,1798177272099,'{"parentID":"msg_2abb7a6f1001SZswLYQbzKHwmO","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0.00512,"tokens":{"total":7064,"input":4200,"output":57,"reasoning":7,"cache":{"write":0,"read":2800}},"modelID":"scripted","providerID":"lab","time":{"created":1798177269522,"completed":1798177272098},"finish":"tool-calls"}');
INSERT INTO message VALUES('msg_2abb7b126001LKsi1bGioWajkk','ses_d54492879ffemA2yIGHoLLWI2O',1798177272102,1798177272177,'{"parentID":"msg_2abb7a6f1001SZswLYQbzKHwmO","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0.00577,"tokens":{"total":8065,"input":4800,"output":58,"reasoning":7,"cache":{"write":0,"read":3200}},"modelID":"scripted","providerID":"lab","time":{"created":1798177272102,"completed":1798177272176},"finish":"stop"}');
INSERT INTO message VALUES('msg_2abb7c2c4001y0GW30B7o2ilrY','ses_d54492879ffemA2yIGHoLLWI2O',1798177276612,1798177276643,'{"role":"user","time":{"created":1798177276612},"agent":"build","model":{"providerID":"lab","modelID":"scripted"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2abb7c2cd001GYcaiVVMgSYkjN','ses_d54492879ffemA2yIGHoLLWI2O',1798177276621,1798177276621,'{"parentID":"msg_2abb7c2c4001y0GW30B7o2ilrY","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"modelID":"scripted","providerID":"lab","time":{"created":1798177276621}}');
INSERT INTO message VALUES('msg_2abb7c30a00104BVrYRA0FJ43b','ses_d54483d02ffeNoBAGMbeXZE2Eq',1798177276683,1798177276732,'{"role":"user","time":{"created":1798177276683},"agent":"general","model":{"providerID":"lab","modelID":"scripted"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2abb7c31e001yJfa46l1998Yr1','ses_d54483d02ffeNoBAGMbeXZE2Eq',1798177276702,1798177276703,'{"parentID":"msg_2abb7c30a00104BVrYRA0FJ43b","role":"assistant","mode":"general","agent":"general","path":{"cwd":"/home/user/proj","root":"/home/user/proj"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"modelID":"scripted","providerID":"lab","time":{"created":1798177276702}}');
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
INSERT INTO part VALUES('prt_2abb72703001oG5wb1gbvtGZ0k','msg_2abb726a6001W5a1KlgwLErj7W','ses_d54492879ffemA2yIGHoLLWI2O',1798177236739,1798177248237,'{"type":"tool","tool":"bash","callID":"call_4","state":{"status":"completed","input":{"command":"touch made.txt; sleep 8"},"output":"(no output)","metadata":{"output":"(no output)","exit":0,"truncated":false},"title":"touch made.txt; sleep 8","time":{"start":1798177236751,"end":1798177248236}}}');
INSERT INTO part VALUES('prt_2abb7543e00175aHr3vs2ziDJk','msg_2abb726a6001W5a1KlgwLErj7W','ses_d54492879ffemA2yIGHoLLWI2O',1798177248318,1798177248319,'{"type":"patch","hash":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","files":["/home/user/proj/made.txt"]}');
INSERT INTO part VALUES('prt_2abb75493001Mtt8YHs0fp649c','msg_2abb75444001PacUdZygwAIbpU','ses_d54492879ffemA2yIGHoLLWI2O',1798177248403,1798177248412,'{"type":"text","text":"tool finished","time":{"start":1798177248403,"end":1798177248409}}');
INSERT INTO part VALUES('prt_2abb769a6001QsFvv3ExfojZ2h','msg_2abb769a50015KuYC3s2HDD2GJ','ses_d54492879ffemA2yIGHoLLWI2O',1798177253804,1798177253808,'{"type":"text","text":"BASH touch denied.txt"}');
INSERT INTO part VALUES('prt_2abb76a23001OKmAILBhXI4JIh','msg_2abb769bc001y5ig1TgwugytR3','ses_d54492879ffemA2yIGHoLLWI2O',1798177253923,1798177255314,'{"type":"tool","tool":"bash","callID":"call_6","state":{"status":"error","input":{"command":"touch denied.txt"},"error":"The user rejected permission to use this specific tool call.","time":{"start":1798177253940,"end":1798177255313}}}');
INSERT INTO part VALUES('prt_2abb78176002expnK90XGuR9QG','msg_2abb78176001zpx3eBaFhArMsz','ses_d54492879ffemA2yIGHoLLWI2O',1798177259901,1798177259902,'{"type":"text","text":"SLOW 30"}');
INSERT INTO part VALUES('prt_2abb781d0001khSKbvYqtQ07Hd','msg_2abb781890012x3Lgf167UJyiW','ses_d54492879ffemA2yIGHoLLWI2O',1798177259984,1798177264935,'{"type":"text","text":"tick tick tick tick tick ","time":{"start":1798177259984,"end":1798177264933}}');
INSERT INTO part VALUES('prt_2abb7a6f1002kPirIkgjh2bIOW','msg_2abb7a6f1001SZswLYQbzKHwmO','ses_d54492879ffemA2yIGHoLLWI2O',1798177269496,1798177269500,'{"type":"text","text":"ASK Which colour?"}');
INSERT INTO part VALUES('prt_2abb7a7800011uxMpWE8qrrf38','msg_2abb7a712001uMvFkkBzKahU15','ses_d54492879ffemA2yIGHoLLWI2O',1798177269632,1798177272050,'{"type":"tool","tool":"question","callID":"call_8","state":{"status":"completed","input":{"questions":[{"question":"Which colour?","header":"Choice","options":[{"label":"Red","description":"Take Red"},{"label":"Blue","description":"Take Blue"}]}]},"output":"User has answered your questions: \"Which colour?\"=\"Red\". You can now continue with the user''s answers in mind.","metadata":{"answers":[["Red"]],"truncated":false},"title":"Asked 1 question","time":{"start":1798177269656,"end":1798177272039}}}');
INSERT INTO part VALUES('prt_2abb7b14b001Q46fxJrSvrxb1z','msg_2abb7b126001LKsi1bGioWajkk','ses_d54492879ffemA2yIGHoLLWI2O',1798177272140,1798177272143,'{"type":"text","text":"tool finished","time":{"start":1798177272139,"end":1798177272142}}');
INSERT INTO part VALUES('prt_2abb7c2c4002uu4vT1WquFjbA0','msg_2abb7c2c4001y0GW30B7o2ilrY','ses_d54492879ffemA2yIGHoLLWI2O',1798177276615,1798177276615,'{"type":"text","text":"SUB BASH touch sub.txt; sleep 2"}');
INSERT INTO part VALUES('prt_2abb7c2f5001WORTxTEBSh7rNl','msg_2abb7c2cd001GYcaiVVMgSYkjN','ses_d54492879ffemA2yIGHoLLWI2O',1798177276661,1798177276698,'{"type":"tool","tool":"task","callID":"call_10","state":{"title":"scripted subagent","metadata":{"parentSessionId":"ses_d54492879ffemA2yIGHoLLWI2O","sessionId":"ses_d54483d02ffeNoBAGMbeXZE2Eq","model":{"modelID":"scripted","providerID":"lab"}},"status":"running","input":{"description":"scripted subagent","prompt":"BASH touch sub.txt; sleep 2","subagent_type":"general"},"time":{"start":1798177276678}}}');
INSERT INTO part VALUES('prt_2abb7c3130015YKXUTUXNd42wx','msg_2abb7c30a00104BVrYRA0FJ43b','ses_d54483d02ffeNoBAGMbeXZE2Eq',1798177276692,1798177276693,'{"type":"text","text":"BASH touch sub.txt; sleep 2"}');
INSERT INTO part VALUES('prt_2abb7c33e001n1Qv6skbsxtdnQ','msg_2abb7c31e001yJfa46l1998Yr1','ses_d54483d02ffeNoBAGMbeXZE2Eq',1798177276734,1798177276741,'{"type":"tool","tool":"bash","callID":"call_11","state":{"status":"running","input":{"command":"touch sub.txt; sleep 2"},"time":{"start":1798177276740}}}');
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
INSERT INTO session VALUES('ses_d54492879ffemA2yIGHoLLWI2O','ef0bfd17cd78fafd5dc7dbc78bb75556589b9014',NULL,NULL,'mighty-circuit','/home/user/proj','','Scripted title','1.19.5',NULL,0,0,0,NULL,NULL,0.023490000000000000462,18000,380,49,12000,0,NULL,NULL,'build','{"id":"scripted","providerID":"lab"}',1798177216390,1798177276639,NULL,NULL);
INSERT INTO session VALUES('ses_d54483d02ffeNoBAGMbeXZE2Eq','ef0bfd17cd78fafd5dc7dbc78bb75556589b9014',NULL,'ses_d54492879ffemA2yIGHoLLWI2O','crisp-star','/home/user/proj','','scripted subagent (@general subagent)','1.19.5',NULL,0,0,0,NULL,NULL,0.0,0,0,0,0,0,NULL,'[{"permission":"task","pattern":"*","action":"deny"}]','general','{"id":"scripted","providerID":"lab","variant":"default"}',1798177276669,1798177276720,NULL,NULL);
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
