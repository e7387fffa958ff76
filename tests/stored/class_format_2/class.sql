CREATE TABLE cogwork_class (
	kind VARCHAR NOT NULL, 
	lesson VARCHAR NOT NULL, 
	content VARCHAR NOT NULL, 
	PRIMARY KEY (kind, lesson)
);
INSERT INTO "cogwork_class" VALUES('groups','02_reflection','{"format": 2, "told": [[{"student": "ff", "name": "Flo Fox", "platform": "", "platform_id": "", "ids": ["ff"]}, "Owls"], [{"student": "rr", "name": "Ray Roe", "platform": "", "platform_id": "", "ids": ["rr"]}, "Owls"], [{"student": "dd", "name": "Di Dunn", "platform": "", "platform_id": "", "ids": ["dd"]}, ""]]}');
INSERT INTO "cogwork_class" VALUES('decisions','','{"format": 2, "told": {"separate": [["01_ideal_transformer", "work/Sam Lee_8"]], "removed": [["", "list/dd"]], "set_aside": [["02_reflection", "Flo Fox"]], "merged": [[["01_ideal_transformer", "work/Sam Lee_9"], ["02_reflection", "work/Sam Lee_32"]]]}}');
