-- SPDX-License-Identifier: GPL-2.0
CREATE TABLE squares (n INTEGER PRIMARY KEY, square INTEGER);
INSERT INTO squares SELECT value, value * value FROM generate_series(1, 20000);
SELECT count(*), sum(square) FROM squares WHERE n % 3 = 0;
