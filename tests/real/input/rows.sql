-- SPDX-License-Identifier: GPL-2.0
.open --new rows.db
CREATE TABLE squares (n INTEGER PRIMARY KEY, square INTEGER);
INSERT INTO squares SELECT value, value * value FROM generate_series(1, 2000);
DELETE FROM squares WHERE n % 3 = 0;
SELECT count(*), sum(square) FROM squares;
