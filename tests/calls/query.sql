-- SPDX-License-Identifier: GPL-2.0
CREATE TABLE squares (n INTEGER PRIMARY KEY, square INTEGER, name TEXT);
INSERT INTO squares SELECT value, value * value, 'row ' || value FROM generate_series(1, 2000);
SELECT n % 10, count(*), sum(square), max(name) FROM squares WHERE name LIKE '%1%' GROUP BY 1;
