from django.db import models


class Country(models.Model):
    code = models.CharField(max_length=2, primary_key=True)
    name = models.CharField(max_length=40)

    class Meta:
        db_table = "countries"


class User(models.Model):
    name = models.CharField(max_length=40, db_index=True)
    country = models.ForeignKey(Country, models.PROTECT, null=True, db_column="country_code")

    class Meta:
        db_table = "users"
        ordering = ["id"]


class Order(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="orders")
    ref = models.CharField(max_length=20)
    total = models.DecimalField(max_digits=10, decimal_places=2)
    status = models.CharField(max_length=8, default="new")

    class Meta:
        db_table = "orders"
        ordering = ["id"]
        unique_together = [("user", "ref")]


class Item(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="items", db_constraint=False)
    sku = models.CharField(max_length=20)

    class Meta:
        db_table = "items"
        ordering = ["id"]
