import unittest

from discount import total


class Total(unittest.TestCase):
    def test_small_order(self):
        self.assertEqual(total(200, 2), 400)

    def test_bulk_order(self):
        self.assertEqual(total(200, 20), 3600)

    def test_members_get_a_price(self):
        self.assertGreater(total(200, 2, member=True), 0)
