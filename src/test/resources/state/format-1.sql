CREATE TABLE pannier_attempts (attempt varchar(64) primary key, stream varchar(32), slots TEXT, started bigint, rewinds bigint, phase varchar(10), intent TEXT);
INSERT INTO "pannier_attempts" VALUES('interrupted-1','c0514329274a382a80bcf66750e8b943','-',1798877168170,0,'committed','rename');
CREATE TABLE pannier_format (version integer primary key);
INSERT INTO "pannier_format" VALUES(1);
CREATE TABLE pannier_history (route_key varchar(32), run varchar(64), started bigint, millis bigint, outcome varchar(10), rows_read bigint, rows_written bigint, rows_rejected bigint, route TEXT, source TEXT, sinks TEXT, failure TEXT, primary key (route_key, run));
INSERT INTO "pannier_history" VALUES('489fb22d7f8830988cf1428ea32424f9','mye50ot7fc5b8256e7',1798877166251,1569,'DONE',3,3,0,'new','table orders','sink',NULL);
INSERT INTO "pannier_history" VALUES('3c0fbad98c5132a69e0c1ffce7025b9f','mye50q328dbe026b8d',1798877167886,275,'DONE',3,3,0,'changed','table orders','sink',NULL);
CREATE TABLE pannier_ledger (stream varchar(32), entry_key varchar(32), entry TEXT, content TEXT, primary key (stream, entry_key));
INSERT INTO "pannier_ledger" VALUES('14d2c9ea4ac9375a906909ff578293e4','171652fc2c7f30a48fe5d39b8a2a8ffb','rows ','FwEAAAAAZeGZEQAAAAABAAAAAAAAAAIAooP/BPqQzpMXAQAAAABl4ZkQAAAAAAEAAAAAAAAAAQDoZg6hN7ptFQsAAQAAAAAAAAADAKMWC2K313sE');
INSERT INTO "pannier_ledger" VALUES('b46f4235812d3ff185fc44339ddfa030','171652fc2c7f30a48fe5d39b8a2a8ffb','rows ','CQEAAAAAAAAAA6MWC2K313sECQEAAAAAAAAAAehmDqE3um0VCQEAAAAAAAAAAqKD/wT6kM6T');
INSERT INTO "pannier_ledger" VALUES('b46f4235812d3ff185fc44339ddfa030','4bf4dc6f732230a2bbe2e693f2bddc54','key types','long');
INSERT INTO "pannier_ledger" VALUES('c0514329274a382a80bcf66750e8b943','49141bf56fb8380b84e538059ee263f7','a.csv','loaded');
CREATE TABLE pannier_leftovers (attempt varchar(64), leftover_key varchar(32), noted bigint, leftover TEXT, primary key (attempt, leftover_key));
INSERT INTO "pannier_leftovers" VALUES('interrupted-1','9d8510c4d4b9341bbc9fb2e1e632930d',4854592455914,'hidden file');
CREATE TABLE pannier_locks (route_key varchar(32) primary key, holder varchar(36), beats bigint);
CREATE TABLE pannier_marks (stream varchar(32), slot varchar(300), commits bigint, attempt varchar(64), read_to TEXT, primary key (stream, slot));
INSERT INTO "pannier_marks" VALUES('14d2c9ea4ac9375a906909ff578293e4','-',1,'mye50ot7fc5b8256e7-1','2024-03-01 09:00:01
format 1
high 2024-03-01+09:00:01
reached 2024-03-01+09:00:01 1798877167375 -1');
INSERT INTO "pannier_marks" VALUES('b46f4235812d3ff185fc44339ddfa030','-',1,'mye50q328dbe026b8d-1','');
INSERT INTO "pannier_marks" VALUES('c0514329274a382a80bcf66750e8b943','-',1,'interrupted-1','');
CREATE TABLE pannier_staged (attempt varchar(64), entry_key varchar(32), entry TEXT, content TEXT, primary key (attempt, entry_key));
CREATE TABLE pannier_streams (stream varchar(32) primary key, route_key varchar(32), sink_key varchar(32), route TEXT, source TEXT, sink TEXT, kept_in_sink integer, rewinds bigint, rewind_to TEXT);
INSERT INTO "pannier_streams" VALUES('14d2c9ea4ac9375a906909ff578293e4','489fb22d7f8830988cf1428ea32424f9','c15c55a8adab35fb8284067e75afe438','new','table orders in shop by cursor at','sink',0,0,NULL);
INSERT INTO "pannier_streams" VALUES('b46f4235812d3ff185fc44339ddfa030','3c0fbad98c5132a69e0c1ffce7025b9f','c15c55a8adab35fb8284067e75afe438','changed','table orders in shop compared by primary key','sink',0,0,NULL);
INSERT INTO "pannier_streams" VALUES('c0514329274a382a80bcf66750e8b943','004f6d99cde73c179eefbd68f5562486','acbb0d238a443ad38323e8cccac7e04f','files','in','out',0,0,NULL);
