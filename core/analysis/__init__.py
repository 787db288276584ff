"""What a clustering says: geometry, quality, profiles and pictures. Arrays in, frozen values out."""
