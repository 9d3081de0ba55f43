"""What an app now does differently than at a commit. It drives two apps, through the public methods of `App`."""
